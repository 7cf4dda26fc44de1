"""The `bakeoff-site` command."""

import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    try:
        settings.INSTALLED_APPS  # noqa: B018 - Django would swallow a wrong setting here, and fail later.
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
