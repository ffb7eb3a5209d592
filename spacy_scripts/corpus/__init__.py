"""Stories in and events out: the file formats."""
