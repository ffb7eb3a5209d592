"""Training and scoring the frame parsers."""
