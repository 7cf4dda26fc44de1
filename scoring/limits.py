"""The largest input that is read. Each limit lies far above any real corpus."""

FILE_BYTES = 256 * 2**20
LINE_CHARACTERS = 50_000  # Of tagged text, translations and summaries. Other formats may be one long line.
CELL_CHARACTERS = 10_000_000
NESTING = 50
ENTITY_TYPES = 500
REFERENCES = 100  # For one segment or question.
CLASSES = 2000
ITEMS_TIMES_CLASSES = 20_000_000  # The tally of a classification has three columns a class.
