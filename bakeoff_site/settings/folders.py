"""Where the site's own files and its data are."""

from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from bakeoff_site import variables

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and static/ inside this package. A checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(variables.text("BAKEOFF_DATA") or "bakeoff-data").expanduser().resolve()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    raise ImproperlyConfigured(f"BAKEOFF_DATA must be a folder that this user can make: {error}") from error
