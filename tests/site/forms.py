"""Forms as they are filled for the tests' bakeoff."""

from datetime import timedelta

from tests import bakeoffs


def schedule_form():
    """The schedule's form, as it is filled for the tests' bakeoff."""
    dates = {
        name: f"{bakeoffs.START + timedelta(days):%Y-%m-%dT%H:%M}" for name, days in bakeoffs.DAYS.items()
    }
    return dates | {f"{name}_zone": "UTC" for name in [*dates, "truth_release"]}
