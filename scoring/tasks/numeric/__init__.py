"""The parts of the task `number`."""
