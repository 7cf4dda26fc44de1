"""Fitting a run of words, tags or spans to the input."""
