"""The task `custom`, which an organizer's own code scores."""
