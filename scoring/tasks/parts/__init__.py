"""Pieces that tasks are built from: alignment, matching and counting."""
