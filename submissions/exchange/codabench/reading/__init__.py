"""What a bundle says, in either version of its format. Nothing of it is run."""
