"""Fetches wheels with pip, from the index that pip's own settings name."""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from scoring.programs.sandbox.limits import Limit, Limits, size
from scoring.programs.sandbox.watching import guarded, watch
from scoring.refusal import Refusal

# With --no-deps, pip follows no address that a wheel's own metadata gives. It would build what it found there.
DOWNLOAD = ["-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--no-cache-dir", "--no-input"]
QUIETLY = ["--disable-pip-version-check", "--progress-bar=off", "--retries=2"]
OUTAGE = re.compile(r"Retrying \(|Could not fetch URL|ConnectionError|HTTP error|timed out")
NO_MATCH = re.compile(r"No matching distribution found for ([\w-]+)(\S*)")


class IndexUnavailable(Refusal):
    """The requirements are not at fault, and may install later."""


class NoWheel(Refusal):
    def __init__(self, name: str, versions: str) -> None:
        python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
        super().__init__(
            f"The package index has no wheel of {name}{versions} for {python} on this machine. Check the name "
            "and the version. A package that comes only as source is not installed: put its code beside the scorer."
        )
        self.name = name


class Budget:
    """The time and the disk space that one installation may take."""

    def __init__(self, seconds: float, most_bytes: int) -> None:
        self.seconds = seconds
        self.most_bytes = most_bytes
        self.deadline = time.monotonic() + seconds

    def check(self, used_bytes: int = 0) -> None:
        if used_bytes > self.most_bytes:
            raise Refusal(f"The packages take more than the limit of {size(self.most_bytes)}.")
        if time.monotonic() >= self.deadline:
            raise IndexUnavailable(f"Installing the packages took more than the limit of {self.seconds:g} s.")

    def run_python(
        self, arguments: Sequence[str], folder: Path, used_bytes: Callable[[], int] = int
    ) -> subprocess.CompletedProcess[bytes]:
        def exceeded() -> Limit | None:
            return "disk" if used_bytes() > self.most_bytes else None

        limits = Limits(seconds=self.deadline - time.monotonic())
        variables = os.environ | {"TMPDIR": str(folder)}
        with guarded([sys.executable, "-I", *arguments], cwd=folder, env=variables) as process:
            stdout, stderr, _ = watch(process, b"", limits, exceeded)
        self.check(used_bytes())
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


def fetch(wanted: Sequence[str], folder: Path, budget: Budget) -> list[Path]:
    """The newest wheel for each requirement, in a new folder within `folder`."""
    if importlib.util.find_spec("pip") is None:
        raise IndexUnavailable("The packages cannot be fetched, since pip is not installed.")
    destination = Path(tempfile.mkdtemp(dir=folder))
    arguments = [*DOWNLOAD, *QUIETLY, "--dest", str(destination), "--", *wanted]
    pip = budget.run_python(arguments, destination, lambda: _bytes_in(folder))
    if pip.returncode == 0:
        return sorted(destination.glob("*.whl"))

    # pip's own words are not passed on, since they may hold the index's address and account.
    complaint = pip.stderr.decode(errors="replace")
    if OUTAGE.search(complaint):
        raise IndexUnavailable("The package index did not answer. Try again later, or tell the operator.")
    if unmatched := NO_MATCH.search(complaint):
        raise NoWheel(name=unmatched[1], versions=unmatched[2])
    raise Refusal(f"pip could not fetch a valid wheel of one of these: {', '.join(wanted)}.")


def _bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total
