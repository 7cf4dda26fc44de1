from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError

from bakeoff_site.disk import locked


def migrate() -> None:
    """Create or upgrade the tables. The lock lets `serve` and `load` start at the same moment."""
    with locked(settings.DATA_DIR / ".migrate.lock"):
        try:
            call_command("migrate", verbosity=0, interactive=False)
        except OperationalError as error:
            raise CommandError(f"The database cannot be used. Check DATABASE_URL.\n{error}") from error
