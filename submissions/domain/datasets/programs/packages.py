"""The packages that a scorer asks for. Their versions are chosen once, and every machine installs those."""

import hashlib
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from scoring.programs import packages
from scoring.refusal import naming
from submissions.domain.common import sandboxing
from submissions.models import Edition

NAME = "requirements.txt"
UNUSED_SECONDS = 86400  # Far longer than a trial, whose packages no edition names yet.


def pin(requirements: str) -> str:
    """Install them, and return the version of each package that they need."""
    with naming(NAME):
        if not packages.parse(requirements):
            return ""
        _root().mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_root(), prefix=".pinning-") as scratch:
            installed = Path(scratch, "packages")
            pins = sandboxing.install(requirements, installed)
            with suppress(OSError):  # Another edition has the same ones.
                installed.rename(_folder(pins))
            _mark_as_used(pins)
    return pins


def install(pins: str) -> None:
    """It fetches nothing if this machine has them."""
    if pins:
        _mark_as_used(pins)
        if not are_installed(pins):  # This machine may have no scheduler to make room.
            delete_unused()
        with naming(NAME):
            sandboxing.install(pins, _folder(pins))


def are_installed(pins: str) -> bool:
    return all(folder.is_dir() for folder in folders(pins))


def folders(pins: str) -> list[Path]:
    return [_folder(pins)] if pins else []


def delete_unused() -> None:
    """This machine's folders that no edition names, and what killed installations have left."""
    in_use = set(map(_folder, Edition.objects.values_list("pins", flat=True)))
    for folder in set(_root().glob("*")) - in_use:
        with suppress(FileNotFoundError):
            if folder.is_dir() and folder.stat().st_mtime < time.time() - UNUSED_SECONDS:
                # It is moved first, so that a part of it is never taken for an installation.
                with tempfile.TemporaryDirectory(dir=_root(), prefix=".deleting-") as scratch:
                    folder.rename(Path(scratch, "packages"))


def _mark_as_used(pins: str) -> None:
    with suppress(OSError):
        os.utime(_folder(pins))


def _folder(pins: str) -> Path:
    return _root() / hashlib.sha256(pins.encode()).hexdigest()[:32]


def _root() -> Path:
    return Path(settings.DATA_DIR, "packages")
