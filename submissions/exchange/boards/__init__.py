"""Boards in a manifest, a load and an archive."""
