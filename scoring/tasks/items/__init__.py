"""What tasks share whose items stand alone: joining by id, and an input that gives nothing away."""
