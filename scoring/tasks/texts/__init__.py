"""Running text as arrays of numbers, for the tasks that compare it with references."""
