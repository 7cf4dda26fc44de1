"""A file whose age tells a health check that a process with no port is still going round its loop."""

from contextlib import suppress
from pathlib import Path

from bakeoff_site import variables


def beat() -> None:
    if path := variables.text("BAKEOFF_HEARTBEAT"):
        with suppress(OSError):  # The health check then fails, and the work goes on.
            Path(path).touch()
