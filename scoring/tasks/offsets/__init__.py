"""Spans of characters in the texts of items."""
