"""What the tests put into forms."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile

from tests import bakeoffs


def schedule_form():
    """The schedule's form, as it is filled for the tests' bakeoff."""
    dates = {
        name: f"{bakeoffs.START + timedelta(days):%Y-%m-%dT%H:%M}" for name, days in bakeoffs.DAYS.items()
    }
    return dates | {f"{name}_zone": "UTC" for name in [*dates, "truth_release"]}


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
