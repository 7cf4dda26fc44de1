"""A request that may need much memory is answered by a child of the web process, which later ends."""
