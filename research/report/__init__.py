"""The measure of gravity, and the scores of the report on planted findings."""
