"""The organizers' own questions, and the teams' answers."""
