"""What the parse says: the tree, who does what in each clause, and what is quoted."""
