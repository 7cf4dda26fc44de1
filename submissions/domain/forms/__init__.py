"""Forms that were sent: each is carried out once, and a refused one keeps its files."""
