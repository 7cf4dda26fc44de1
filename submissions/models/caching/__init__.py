"""How the database tells caches that something has changed."""
