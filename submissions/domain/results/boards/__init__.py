"""Tables of teams by corpora, with or without a board's overall ranking."""
