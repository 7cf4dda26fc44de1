"""Dependency trees in CoNLL-U, read on arrays."""
