"""The packages that every program gets, found among those that are installed beside this one."""

import functools
import importlib.metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

NAMES = ("numpy", "scipy", "pandas", "scikit-learn", "rapidfuzz", "pyyaml")


@functools.cache
def distributions() -> dict[str, importlib.metadata.Distribution]:
    """Those of NAMES that are installed, and all that they need."""
    found: dict[str, importlib.metadata.Distribution] = {}
    waiting = list(NAMES)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name in found:
            continue
        try:
            found[name] = importlib.metadata.distribution(name)
        except importlib.metadata.PackageNotFoundError:
            continue
        for needed in map(Requirement, found[name].requires or []):
            if needed.marker is None or needed.marker.evaluate({"extra": ""}):
                waiting.append(needed.name)
    return found


def versions() -> dict[str, str]:
    return {name: distribution.version for name, distribution in distributions().items()}


def missing() -> list[str]:
    return [name for name in NAMES if name not in distributions()]


@functools.cache
def paths() -> dict[str, Path]:
    """Each file and folder that they have in site-packages, by its path from there."""
    found = {}
    for distribution in distributions().values():
        # Distribution.files takes a tenth of a second for these thousands of lines.
        record = distribution.read_text("RECORD") or ""
        files = [line.partition(",")[0] for line in record.splitlines()]
        names = {file.partition("/")[0] for file in files} - {"", "..", "__pycache__"}
        # Other packages share the top __pycache__.
        names |= {file for file in files if file.startswith("__pycache__/")}
        for name in sorted(names):
            found[name] = Path(str(distribution.locate_file(name)))
    return {name: path for name, path in found.items() if path.exists()}
