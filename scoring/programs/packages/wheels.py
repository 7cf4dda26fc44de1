"""Reads and unpacks a wheel. That is all of installing one, and none of its code runs."""

import contextlib
import email
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from shutil import copyfileobj

from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from scoring.refusal import Refusal

BLOCK_BYTES = 4096  # What even an empty file is counted as.
MOST_METADATA_BYTES = 2**22


@dataclass(frozen=True)
class Package:
    name: str
    version: Version
    needs: list[Requirement]
    wheel: Path | None = None  # None for a package that every program gets.
    unpacked_bytes: int = 0

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def read(wheel: Path) -> Package:
    with _opened(wheel) as archive:
        name, version, _, _ = parse_wheel_filename(wheel.name)
        members = archive.infolist()
        [metadata] = (member for member in members if _is_metadata(member.filename))
        with archive.open(metadata) as file:
            headers = email.message_from_bytes(file.read(MOST_METADATA_BYTES))
        needs = [Requirement(str(line)) for line in headers.get_all("Requires-Dist", [])]
    return Package(name, version, needs, wheel, sum(max(member.file_size, BLOCK_BYTES) for member in members))


def unpack(wheel: Path, folder: Path) -> None:
    with _opened(wheel) as archive:
        for member in archive.infolist():
            path = _installed_path(member.filename)
            if path is None or member.is_dir():
                continue
            target = folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as source, target.open("wb") as copy:
                copyfileobj(source, copy)
            is_executable = member.external_attr >> 16 & 0o111
            target.chmod(0o755 if is_executable else 0o644)


def _is_metadata(name: str) -> bool:
    return name.count("/") == 1 and name.endswith(".dist-info/METADATA")


def _installed_path(name: str) -> PurePosixPath | None:
    """None for what nothing imports: commands, C headers, and hidden files at the top."""
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise ValueError("a path leads out of it")
    parts = path.parts
    if len(parts) > 2 and parts[0].endswith(".data"):
        parts = parts[2:] if parts[1] in ("purelib", "platlib") else ()
    return PurePosixPath(*parts) if parts and not parts[0].startswith(".") else None


@contextlib.contextmanager
def _opened(wheel: Path) -> Iterator[zipfile.ZipFile]:
    clashes = (FileExistsError, IsADirectoryError, NotADirectoryError)
    try:
        with zipfile.ZipFile(wheel) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise Refusal(f"{wheel.name} is not a valid wheel: {error}") from error
    except clashes as error:
        raise Refusal(f"{wheel.name} has a file and a folder of the same name.") from error
