"""Workers and the scheduler have no port to probe, so a health check reads the age of a file that they touch."""

from contextlib import suppress
from pathlib import Path

from bakeoff_site import variables


def beat() -> None:
    if path := variables.text("BAKEOFF_HEARTBEAT"):
        with suppress(OSError):  # The health check then fails, and the work goes on.
            Path(path).touch()
