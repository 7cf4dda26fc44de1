"""The columns of the standings."""
