"""The largest input that is read. Each limit lies far above any real corpus."""

FILE_BYTES = 256 * 2**20
LINE_CHARACTERS = 50_000  # Of tagged text, translations and summaries. Other formats may be one long line.
TABLE_COLUMNS = 10_000
CELL_CHARACTERS = 10_000_000
# A run may have this many lines, and this many more for each character of its input.
RUN_LINES = 100_000
RUN_LINES_A_CHARACTER = 3
SPANS = 1000  # A file may have this many, and one more for each character of its texts.
RANKED_DOCUMENTS = 10_000  # A run of ranked lists may have this many more lines for each query.
ID_BYTES = 1000  # Of a query or a document.
HEADING_LINES = 5  # Of a title above a run's text.
NESTING = 50
JSON_LISTS = 2_000_000  # And objects. A file may have one more for every 16 characters.
MARKUP_CHARACTERS = 2**20  # Of one XML tag or comment, and of all that precedes the first element.
DECLARED_ATTRIBUTES = 100  # In an XML document type.
ENTITY_TYPES = 500
REFERENCES = 100  # For one segment or question.
CLASSES = 2000
NUMBER = 1e100  # The size of an answer. The squares of far larger ones overflow.
