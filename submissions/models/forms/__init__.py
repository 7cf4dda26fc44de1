"""What the site remembers of the forms that were sent to it."""
