"""Ratings of runs' outputs that are made elsewhere, by people or by a model, and that rank as a metric does."""
