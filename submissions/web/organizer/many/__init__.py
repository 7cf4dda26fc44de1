"""Adding many corpora at once, and the page on which several are previewed and changed together."""
