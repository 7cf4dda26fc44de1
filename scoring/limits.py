"""The largest input that is read. Each limit lies far above any real corpus."""

FILE_BYTES = 256 * 2**20
NESTING = 50
ENTITY_TYPES = 500
