"""Work that waits for a worker or the scheduler."""
