"""The packages that every program gets, found among those that are installed beside this one."""

import functools
import importlib.metadata
import importlib.util
import os
import subprocess
import sys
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
        files = _files(distribution)
        names = {file.partition("/")[0] for file in files} - {"", "..", "__pycache__"}
        # Other packages share the top __pycache__.
        names |= {importlib.util.cache_from_source(name) for name in names if name.endswith(".py")}
        for name in sorted(names):
            found[name] = Path(str(distribution.locate_file(name)))
    return {name: path for name, path in found.items() if path.exists()}


@functools.cache
def compile_once() -> None:
    """pip compiles what it installs, but uv does not, and in the sandbox Python cannot keep its bytecode."""
    uncompiled = []
    for distribution in distributions().values():
        files = _files(distribution)
        site_packages = str(distribution.locate_file(""))
        if any(file.endswith(".pyc") for file in files) or not os.access(site_packages, os.W_OK):
            continue
        sources = [
            f"{site_packages}/{file}" for file in files if file.endswith(".py") and "/tests/" not in file
        ]
        uncompiled += [
            path for path in sources if not os.access(importlib.util.cache_from_source(path), os.F_OK)
        ]
    if uncompiled:
        command = [sys.executable, "-I", "-m", "compileall", "-qq", "-i", "-"]
        subprocess.run(command, input="\n".join(uncompiled), text=True, capture_output=True)


def _files(distribution: importlib.metadata.Distribution) -> list[str]:
    # Distribution.files is slow for these thousands of lines.
    record = distribution.read_text("RECORD") or ""
    return [line.partition(",")[0] for line in record.splitlines()]
