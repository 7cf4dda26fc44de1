"""Runs a command to its end, in the sandbox or plainly."""

import contextlib
import dataclasses
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from scoring.programs.sandbox import bubblewrap, provided, view
from scoring.programs.sandbox.limits import Limit, Limits, Outcome
from scoring.programs.sandbox.watching import guarded, watch

# When the kernel refuses a request, the program fails by itself. Its last words then name the limit.
LAST_WORDS: dict[Limit, tuple[bytes, ...]] = {
    "memory": (b"MemoryError", b"Cannot allocate memory", b"std::bad_alloc", b"memory exhausted"),
    "processes": (b"Resource temporarily unavailable", b"can't start new thread", b"Cannot fork"),
    "disk": (b"No space left on device",),
}


def run(
    command: Sequence[str],
    folders: Mapping[str, Path] | None = None,
    packages: Sequence[Path] = (),
    stdin: bytes = b"",
    limits: Limits | None = None,
    confined: bool = True,
) -> Outcome:
    """Runs `command` with each of `folders` (or files) read-only at its inner path, such as /app/program.

    It may write in /tmp and /app/output, which end with it. It imports from `packages` first, and then from
    the provided ones. Raises Unavailable if the sandbox does not start.

    With `confined=False` only time and output are limited, and the inner paths lie under a temporary folder.
    Either way the command starts in the root of the inner paths, so `app/program` reaches /app/program.
    So does `$SANDBOX_ROOT/app/program`.
    """
    limits = limits or Limits()
    folders = {_checked(inner): Path(path).resolve(strict=True) for inner, path in (folders or {}).items()}
    packages = [path.resolve(strict=True) for path in packages]
    provided.compile_once()
    start = time.monotonic()
    if confined:
        limits = _within_ours(limits)
        with bubblewrap.started(command, folders, packages, limits) as (process, usage):
            stdout, stderr, limit = watch(process, stdin, limits, usage.exceeded)
            limit = limit or usage.exceeded_on_disk()
        if process.returncode and not limit:
            limit = _limit_in_last_words(stderr)
    else:
        with _started_plainly(command, folders, packages) as process:
            stdout, stderr, limit = watch(process, stdin, limits)

    status = process.returncode if process.returncode >= 0 else 128 - process.returncode
    seconds = time.monotonic() - start
    if limit is None:
        return Outcome(stdout, stderr, status, None, seconds)
    return Outcome(stdout, stderr, status or 1, limits.cause(limit), seconds, limit)


def _checked(inner_path: str) -> str:
    path = PurePosixPath(inner_path)
    if not path.is_absolute() or not path.name or ".." in path.parts:
        raise ValueError(f"{inner_path!r} is not a path under the sandbox's root.")
    return str(path)


def _within_ours(limits: Limits) -> Limits:
    """A process cannot give another more memory than it may have itself."""
    import resource  # Windows lacks it, and imports this module to check runs.

    _, most_bytes = resource.getrlimit(resource.RLIMIT_DATA)
    if most_bytes == resource.RLIM_INFINITY:
        return limits
    return dataclasses.replace(limits, memory_bytes=min(limits.memory_bytes, most_bytes))


def _limit_in_last_words(stderr: bytes) -> Limit | None:
    last_line = stderr.rstrip().rpartition(b"\n")[2]
    for limit, phrases in LAST_WORDS.items():
        if any(phrase in last_line for phrase in phrases):
            return limit
    return None


@contextlib.contextmanager
def _started_plainly(
    command: Sequence[str], folders: Mapping[str, Path], packages: Sequence[Path]
) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryDirectory(prefix="bakeoff-", ignore_cleanup_errors=True) as temporary:
        root = Path(temporary).resolve()
        _lay_out(root, folders)
        variables = os.environ | view.STEADY_VARIABLES
        variables["PATH"] = f"{root}/python/bin{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        variables["TMPDIR"] = f"{root}/tmp"
        variables["SANDBOX_ROOT"] = str(root)
        if packages:
            variables["PYTHONPATH"] = os.pathsep.join(map(str, packages))
        with guarded(["sh", "-c", 'exec "$@"', "sandbox", *command], cwd=root, env=variables) as process:
            yield process


def _lay_out(root: Path, folders: Mapping[str, Path]) -> None:
    for folder in ("tmp", "app/output", "python/bin"):
        (root / folder).mkdir(parents=True)
    # A link to the interpreter would lose its virtual environment.
    for name in ("python", "python3"):
        launcher = root / "python/bin" / name
        launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
        launcher.chmod(0o755)
    # Copies, so that a program that writes beside its files changes none of the person's.
    for inner_path, path in sorted(folders.items()):
        copy = root / inner_path.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, copy, dirs_exist_ok=True)
        else:
            shutil.copy(path, copy)
