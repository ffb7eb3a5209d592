"""Training and scoring of the shipped models. `project.yml` runs it, and it is not in the wheel."""
