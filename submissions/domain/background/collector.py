"""Python's collector of cycles, in a process that makes many objects at a time."""

import gc

OBJECTS_BETWEEN_COLLECTIONS = 50_000  # With the default, it runs several times for each page or table.


def run_seldom() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
