"""A whole bakeoff as one zip, which another site can load."""
