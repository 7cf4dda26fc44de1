"""Ranked lists of documents: their order, and what they are worth."""
