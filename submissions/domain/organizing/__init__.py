"""What organizers do to a bakeoff and its runs."""
