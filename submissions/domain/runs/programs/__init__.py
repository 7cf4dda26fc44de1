"""Scoring with organizers' own scorers, which are slow, can fail, and give an interval later than the score."""
