"""The layouts of tasks that have a text for each segment, such as translation."""
