"""Fills a folder with a scorer's packages, once, and pins them."""

import json
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.version import Version

from scoring.programs.packages import index, requirements, wheels
from scoring.programs.packages.resolving import resolve
from scoring.programs.packages.wheels import Package
from scoring.programs.sandbox import provided

RECORD = ".installed.json"
WHEELS = ".wheels"  # Kept, so that a change of one package fetches no other again.

# The compiler runs no code, but a crafted file could make it take much memory.
COMPILE = """
import compileall, contextlib, py_compile, re, resource
with contextlib.suppress(ValueError, OSError):
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
compileall.compile_dir(".", quiet=2, force=True, rx=re.compile("/tests/"), invalidation_mode=mode)
"""


def install(requirements_text: str, folder: Path, *, seconds: float = 600, most_bytes: int = 2**31) -> str:
    """Makes `folder` one of the sandbox's `packages`, and returns the version of all that the text needs.

    The pinned text also names the provided packages that it needs. Those are fetched only where another
    version is provided. The folder appears whole or not at all, and a refusal leaves it as it was.
    """
    import fcntl  # Windows lacks it.

    asked = requirements.parse(requirements_text)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        record = _record(folder)
        is_same_python = record.get("python") == _python()
        if requirements_text in (record.get("asked"), record.get("pinned")):
            if is_same_python and record["provided"] == provided.versions():
                return str(record["pinned"])
            asked = requirements.parse(record["pinned"])

        kept_wheels = sorted(folder.glob(f"{WHEELS}/*.whl")) if is_same_python else []
        scratch = folder.with_name(f".{folder.name}.installing")
        shutil.rmtree(scratch, ignore_errors=True)  # A process that was killed leaves it.
        try:
            pinned = _build(asked, kept_wheels, scratch, index.Budget(seconds, most_bytes))
            record = {"asked": requirements_text, "pinned": pinned}
            record |= {"python": _python(), "provided": provided.versions()}
            (scratch / "new" / RECORD).write_text(json.dumps(record))
            if folder.exists():
                folder.rename(scratch / "old")
            (scratch / "new").rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return pinned


def _record(folder: Path) -> dict[str, Any]:
    if (folder / RECORD).exists():
        return dict(json.loads((folder / RECORD).read_text()))
    if folder.exists() and any(folder.iterdir()):
        raise FileExistsError(f"{folder} holds other files, so no packages are installed in it.")
    return {}


def _python() -> str:
    return f"{sys.implementation.cache_tag} {sysconfig.get_platform()}"


def _build(asked: Sequence[Requirement], kept_wheels: list[Path], scratch: Path, budget: index.Budget) -> str:
    downloads = scratch / "downloads"
    downloads.mkdir(parents=True)
    target = scratch / "new"
    (target / WHEELS).mkdir(parents=True)

    def fetch(wanted: list[str]) -> list[Package]:
        return [wheels.read(wheel) for wheel in index.fetch(wanted, downloads, budget)]

    packages = resolve(asked, [*_provided(), *map(wheels.read, kept_wheels)], fetch)
    needed_wheels = [package.wheel for package in packages if package.wheel]
    packed_bytes = sum(wheel.stat().st_size for wheel in needed_wheels)
    budget.check(packed_bytes + sum(package.unpacked_bytes for package in packages))
    for wheel in needed_wheels:
        wheels.unpack(wheel, target)
        shutil.copy(wheel, target / WHEELS)
        budget.check()
    if needed_wheels:
        budget.run_python(["-c", COMPILE], target)
    return "".join(f"{package.name}=={package.version}\n" for package in packages)


def _provided() -> list[Package]:
    packages = []
    for name, distribution in provided.distributions().items():
        needs = [Requirement(line) for line in distribution.requires or []]
        packages.append(Package(name, Version(distribution.version), needs))
    return packages
