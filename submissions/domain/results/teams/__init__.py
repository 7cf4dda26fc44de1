"""The teams as the public sees them: their list, their addresses and their results."""
