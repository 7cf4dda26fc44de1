"""What organizers ask of teams, and what teams answer."""
