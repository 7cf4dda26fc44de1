"""A corpus's files: their frozen editions, their scorers, and what teams download."""
