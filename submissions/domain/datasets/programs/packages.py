"""The packages that a scorer asks for. Their versions are chosen once, and every machine installs those."""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from scoring.programs import packages
from scoring.refusal import naming
from submissions.domain.common import sandboxing

NAME = "requirements.txt"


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
    return pins


def install(pins: str) -> None:
    """It fetches nothing if this machine has them."""
    if pins:
        with naming(NAME):
            sandboxing.install(pins, _folder(pins))


def are_installed(pins: str) -> bool:
    return all(folder.is_dir() for folder in folders(pins))


def folders(pins: str) -> list[Path]:
    return [_folder(pins)] if pins else []


def _folder(pins: str) -> Path:
    return _root() / hashlib.sha256(pins.encode()).hexdigest()[:32]


def _root() -> Path:
    return Path(settings.DATA_DIR, "packages")
