"""Training and scoring the event predictors."""
