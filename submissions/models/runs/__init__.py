"""Runs, with their uploads, scores and notes."""
