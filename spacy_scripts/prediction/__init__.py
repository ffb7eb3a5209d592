"""Models of what happens in a script. They see chains of plain values and know nothing of spaCy."""
