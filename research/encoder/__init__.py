"""Training and scoring the story encoder and its heads."""
