"""Where the site's own files and its data are."""

from pathlib import Path

from bakeoff_site import variables

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and static/ inside this package. A checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(variables.text("BAKEOFF_DATA") or "bakeoff-data").expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
