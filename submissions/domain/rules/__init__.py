"""Who sees what, when a round is open, and how many runs a team may send."""
