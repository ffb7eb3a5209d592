"""Training and scoring the participant labeler."""
