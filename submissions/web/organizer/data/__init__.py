"""A corpus's data page: its files, its options, and how they were read."""
