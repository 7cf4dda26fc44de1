"""The `bakeoff-site` command."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # Commands that score, such as `load` and `static`, multiply small matrices. More threads only slow that down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        settings.INSTALLED_APPS  # noqa: B018 - Django would swallow a wrong setting here, and fail later.
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
