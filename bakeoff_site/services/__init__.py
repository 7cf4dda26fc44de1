"""How the site reaches its database, its broker and its mail server."""
