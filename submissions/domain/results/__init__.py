"""Tables, ranks and analyses, read from stored scores."""
