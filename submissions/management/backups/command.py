"""What the commands `backup` and `restore` share."""

import shutil
import signal
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError

from bakeoff_site.disk import locked
from scoring import Refusal
from scoring.refusal import count
from submissions.management.backups.layout import Description

STANDARD_STREAM = "-"


@contextmanager
def working(name: str) -> Iterator[Path]:
    """Yields a private folder for the snapshot. It is in the data folder, since /tmp may be kept in memory."""
    # SIGTERM is treated as Ctrl-C, so that the folder is removed then too.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with locked(settings.DATA_DIR / f".{name}.lock"):
            for leftover in settings.DATA_DIR.glob(f".{name}-*"):  # From a command that was killed.
                shutil.rmtree(leftover)
            with tempfile.TemporaryDirectory(prefix=f".{name}-", dir=settings.DATA_DIR) as scratch:
                yield Path(scratch)
    except (Refusal, OSError, DatabaseError, sqlite3.Error) as error:
        raise CommandError(error) from error
    except KeyboardInterrupt:
        raise CommandError("Interrupted. The command can be repeated.") from None
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def summary(description: Description) -> str:
    files = count(len(description.files), "file")
    lines = [f"the database as of {description.written_at:%Y-%m-%d %H:%M:%S} UTC, and {files}."]
    lines += [f"Left out, as lost or damaged: {sha256}" for sha256 in description.lost_files]
    return "\n".join(lines)
