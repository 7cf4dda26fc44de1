"""A manifest's rounds."""
