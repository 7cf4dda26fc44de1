"""A run's way from the upload to its score, and what its team may then do with it."""
