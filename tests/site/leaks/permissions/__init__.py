"""Who may see or change what, and when. These tables are written from the docs, not from the code."""
