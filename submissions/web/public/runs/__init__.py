"""A run's own pages, and two runs compared."""
