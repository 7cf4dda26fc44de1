"""An organizer's own scorer as a part of an edition: its packages, its trial and the names of its truths."""
