"""Caches. No code invalidates them: each kind knows by itself when a value is out of date."""
