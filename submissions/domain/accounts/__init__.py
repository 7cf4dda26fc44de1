"""People's accounts, from the first administrator to deletion."""
