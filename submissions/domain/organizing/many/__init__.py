"""Many corpora at once: adding them from a set of files, and changing them together."""
