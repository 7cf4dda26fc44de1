"""Archives are read by the library, which needs them for scorers and their runs."""

from scoring.formats.kinds.packed import unpack

__all__ = ["unpack"]
