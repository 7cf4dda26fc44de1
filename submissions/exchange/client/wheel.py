"""A wheel of the site's own `scoring` package, without the site.

It shares no module with the whole project, so both can be installed together: the library lies in a folder of
its own, which the command puts first on its path, and which a .pth file puts last for every other program.
"""

import base64
import hashlib
import io
import zipfile
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import scoring
from scoring.programs.sandbox import provided
from scoring.tasks.segments import mecab

PROJECT = "bakeoff"
NAME = "bakeoff-client"
FOLDER = "bakeoff_client"
# Those of the project's dependencies that `scoring` needs. Their versions come from the project's metadata.
NEEDS = (
    *("babel", "beautifulsoup4", "click", "httpx", "numpy"),
    *("packaging", "rapidfuzz", "regex", "rich", "socksio"),
)
SCORERS_EXTRA = "scorers"
LAUNCHER = '''"""Starts the `bakeoff` command in the version of the site that this package came from."""

import os
import sys


def main():
    sys.path.insert(0, os.path.dirname(__file__))
    from scoring.cli import main as command

    command()
'''
WHEEL = "Wheel-Version: 1.0\nGenerator: bakeoff\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def file_name() -> str:
    return f"{FOLDER}-{version()}-py3-none-any.whl"


@cache
def version() -> str:
    """It changes with the code, since pip keeps what it has if the version is the same."""
    checksum = hashlib.sha256(repr((_modules(), _requirements())).encode()).hexdigest()
    release = metadata.version(PROJECT).partition("+")[0]
    return f"{release}+c{checksum[:10]}"


@cache
def content() -> bytes:
    """The same bytes in every process."""
    about = f"{FOLDER}-{version()}.dist-info"
    members = _modules() | {
        f"{about}/METADATA": _metadata().encode(),
        f"{about}/WHEEL": WHEEL.encode(),
        f"{about}/entry_points.txt": f"[console_scripts]\nbakeoff = {FOLDER}:main\n".encode(),
    }
    record = "".join(f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in members.items())
    members[f"{about}/RECORD"] = f"{record}{about}/RECORD,,\n".encode()

    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, data in members.items():
            member = zipfile.ZipInfo(path)  # With a fixed date.
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return wheel.getvalue()


@cache
def _modules() -> dict[str, bytes]:
    """The catalogues are left out, since only the site translates."""
    library = Path(scoring.__path__[0])
    paths = [*sorted(library.rglob("*.py")), library / "py.typed"]
    modules = {f"{FOLDER}/{path.relative_to(library.parent).as_posix()}": path.read_bytes() for path in paths}
    return modules | {f"{FOLDER}/__init__.py": LAUNCHER.encode(), f"{FOLDER}.pth": f"{FOLDER}\n".encode()}


def _metadata() -> str:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {NAME}",
        f"Version: {version()}",
        "Summary: The scorer and the client of a Bakeoff site",
        *_requirements(),
    ]
    return "".join(f"{line}\n" for line in lines)


def _requirements() -> list[str]:
    project = metadata.metadata(PROJECT)
    stated = [Requirement(line) for line in project.get_all("Requires-Dist", [])]
    versions: dict[str, str] = {canonicalize_name(need.name): str(need.specifier) for need in stated}
    extras = {SCORERS_EXTRA: [name for name in (*provided.NAMES, "pip") if name not in NEEDS]}
    for analyser in mecab.ANALYSERS.values():
        extras[analyser.extra] = [
            need.name for need in stated if need.marker and need.marker.evaluate({"extra": analyser.extra})
        ]

    lines = [f"Requires-Python: {project['Requires-Python']}"]
    lines += [f"Requires-Dist: {name}{versions.get(name, '')}" for name in NEEDS]
    for extra, names in extras.items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {name}{versions.get(name, "")}; extra == "{extra}"' for name in names]
    return lines


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
