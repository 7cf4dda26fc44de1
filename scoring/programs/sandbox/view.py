"""What a program sees: bubblewrap's options for its files, and its variables.

Only what is named here is there. That is never a whole prefix such as /usr, where the site, its packages
or its data may lie. There is no /proc: it tells of the host, and Docker does not let a new one be mounted.
"""

import functools
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from scoring.programs.sandbox import provided

WRITABLE = ("/tmp", "/app/output", "/dev/shm")
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
SYSTEM_DATA = ("/etc/alternatives", "/etc/ld.so.cache", "/usr/lib/locale", "/usr/share/zoneinfo")
PYTHON = f"python{sysconfig.get_python_version()}{'t' if 't' in getattr(sys, 'abiflags', '') else ''}"
USER_SITE = f"/packages/lib/{PYTHON}/site-packages"

# The same figures on every run, and on one core.
STEADY_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
    "TZ": "UTC",
}
VARIABLES = STEADY_VARIABLES | {
    "PATH": "/python/bin:/usr/bin:/bin",
    "HOME": "/tmp",
    "TMPDIR": "/tmp",
    "LANG": "C.UTF-8",
    "USER": "nobody",
    "LD_LIBRARY_PATH": "/python/lib",
    "PYTHONUSERBASE": "/packages",
    "SANDBOX_ROOT": "",
}


def options(folders: Mapping[str, Path], packages: Sequence[Path], disk_bytes: int) -> list[str]:
    mounts = [*_system(), *_interpreter()]
    for name, path in provided.paths().items():
        mounts += ["--ro-bind", str(path), f"/packages/provided/{name}"]
    for number, path in enumerate(packages):
        mounts += ["--ro-bind", str(path), f"/packages/{number}"]
    for folder in WRITABLE:
        mounts += ["--perms", "1777", "--size", str(disk_bytes), "--tmpfs", folder]
    # A folder is mounted before those inside it.
    for inner_path, path in sorted(folders.items()):
        mounts += ["--ro-bind", str(path), inner_path]
    return mounts


def search_path(packages: Sequence[Path]) -> bytes:
    """A .pth file for USER_SITE. Unlike PYTHONPATH, it still holds when a command sets that variable."""
    names = [*range(len(packages)), "provided"]
    return "".join(f"import site; site.addsitedir('/packages/{name}')\n" for name in names).encode()


@functools.cache
def _system() -> list[str]:
    """The system's small tools, and the shared libraries that they and the interpreter need."""
    mounts = []
    for folder in map(Path, ("/usr/bin", "/bin", "/usr/lib", "/lib", "/usr/lib64", "/lib64")):
        architecture = folder / (sysconfig.get_config_var("MULTIARCH") or "none")
        if folder.is_symlink():
            mounts += ["--symlink", str(folder.readlink()), str(folder)]
        elif folder.name == "bin":
            mounts += ["--ro-bind", str(folder), str(folder)]
        elif architecture.is_dir():
            mounts += ["--ro-bind", str(architecture), str(architecture)]
            for loader in folder.glob("ld-*.so*"):
                mounts += ["--ro-bind-try", str(loader), str(loader)]
        else:
            mounts += _libraries(folder, str(folder))
    for path in SYSTEM_DATA:
        mounts += ["--ro-bind-try", path, path]
    for device in DEVICES:
        mounts += ["--dev-bind", device, device]
    return mounts


@functools.cache
def _interpreter() -> list[str]:
    """This interpreter and its standard library, under /python."""
    library = Path(os.__file__).resolve().parent
    inner_library = f"/python/{sys.platlibdir}/{PYTHON}"
    mounts = ["--ro-bind", str(Path(sys.executable).resolve()), f"/python/bin/{PYTHON}"]
    for name in ("python", "python3"):
        mounts += ["--symlink", PYTHON, f"/python/bin/{name}"]
    if library.parent not in (Path("/usr/lib"), Path("/usr/lib64")):
        mounts += _libraries(library.parent, f"/python/{sys.platlibdir}", but=library.name)
    mounts += ["--ro-bind", str(library), inner_library]
    if (library / "site-packages").is_dir():
        mounts += _emptied(f"{inner_library}/site-packages")
    return mounts


def _libraries(folder: Path, inner_path: str, but: str = "") -> list[str]:
    """A folder of shared libraries, without what is in its subfolders."""
    if not any(folder.glob("*.so*")):
        return []
    mounts = ["--ro-bind", str(folder), inner_path]
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not path.is_symlink() and path.name != but:
            mounts += _emptied(f"{inner_path}/{path.name}")
    return mounts


def _emptied(inner_path: str) -> list[str]:
    return ["--tmpfs", inner_path, "--remount-ro", inner_path]
