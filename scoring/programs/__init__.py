"""Runs an organizer's own scoring code."""
