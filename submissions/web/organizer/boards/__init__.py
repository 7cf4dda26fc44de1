"""The pages on which organizers add, edit and remove boards."""
