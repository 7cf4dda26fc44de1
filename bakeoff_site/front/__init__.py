"""What stands between the network and Django, so that waiting for a slow visitor takes no thread."""

import sys
from pathlib import Path

# granian puts the current folder first on Python's path, where someone's scoring.py would replace our package.
if Path.cwd() != Path(__file__).resolve().parents[2]:
    sys.path.sort(key=lambda folder: Path(folder).resolve() == Path.cwd())
