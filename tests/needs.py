"""What some tests need from outside the checkout. Without it they skip, except in CI, where they fail."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TOOLS = ROOT / ".tools" / "bin"  # Where .ci/run installs what Debian lacks.
REAL_DATA = Path(os.environ.get("BAKEOFF_TEST_DATA", ROOT.parent / "shared" / "data"))


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI allows no skip")
    pytest.skip(reason)


def real_data():
    if not (REAL_DATA / "sighan").is_dir():
        missing(f"the real corpora are not in {REAL_DATA} (set BAKEOFF_TEST_DATA)")
    return REAL_DATA


def program(*names, also_in=()):
    """The path of the first of these programs that is installed."""
    folders = os.pathsep.join([str(TOOLS), os.environ.get("PATH", ""), *map(str, also_in)])
    for name in names:
        if path := shutil.which(name, path=folders):
            return path
    return missing(f"the program {names[0]} is not installed")
