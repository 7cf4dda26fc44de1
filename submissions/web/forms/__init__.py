"""What holds for every form: it acts once, only on what its sender saw, and loses nothing when it is refused."""
