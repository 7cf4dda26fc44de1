"""What a round with a live share shows besides its tables."""
