"""Corpora, their editions, and proposed changes to them."""
