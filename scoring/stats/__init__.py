"""Intervals, paired tests and ranks, written once for all tasks."""
