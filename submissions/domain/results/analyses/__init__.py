"""Breakdowns, lists of errors and comparisons: each is made once, on a worker, and stored."""
