"""Files that people send in place of plain text, each named for what it is."""
