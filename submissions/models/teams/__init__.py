"""Teams, with what they have entered, accepted and fetched."""
