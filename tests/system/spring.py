"""The tiny bakeoff of tests/bakeoffs.py on a real site, whose clock is the real one."""

from tests import bakeoffs

ENTRY = "ws/news/closed"
# Days since the bakeoff began.
DURING_EVALUATION = 25
AFTER_RESULTS = 60


def write(folder, day=DURING_EVALUATION, **manifest_options):
    """Returns the path of a manifest whose schedule makes today that day."""
    start = bakeoffs.started_days_ago(day)
    return bakeoffs.write_manifest(folder / "spring", start=start, **manifest_options)
