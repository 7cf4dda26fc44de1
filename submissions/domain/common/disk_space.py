"""Telling a full disk from other faults, so that users can be told the cause."""

import errno
import sqlite3

POSTGRESQL_DISK_FULL = "53100"


def is_full(error: BaseException | None) -> bool:
    """Whether a file or the database failed for lack of room."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error and error.__cause__  # Django wraps the driver's error.
    is_sqlite_full = getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    return is_sqlite_full or getattr(cause, "sqlstate", None) == POSTGRESQL_DISK_FULL
