"""The parts of the task parse."""
