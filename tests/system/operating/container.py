"""A stand-in for a container of docker/compose.yaml, made with bubblewrap since no engine may be at hand.

It has what bears on the scorers' sandbox: an ordinary user, no capability, a read-only root, a masked /proc
and docker/seccomp.json. It has no AppArmor profile.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests import needs
from tests.system.operating.docker_files import DOCKER

# From seccomp.h.
ALLOW, FAIL, EQUAL = 0x7FFF0000, 0x00050000, 4


class Comparison(ctypes.Structure):
    _fields_ = [
        ("index", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("value", ctypes.c_uint64),
        ("unused", ctypes.c_uint64),
    ]


def compile_profile(file, without=()):
    """Writes the profile as a filter, with the library that Docker's runtime uses."""
    profile = json.loads((DOCKER / "seccomp.json").read_text())
    assert profile["defaultAction"] == "SCMP_ACT_ERRNO"
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(FAIL | profile["defaultErrnoRet"]))
    for rule in profile["syscalls"]:
        arguments = rule.get("args", [])
        assert rule["action"] == "SCMP_ACT_ALLOW"
        assert all(argument["op"] == "SCMP_CMP_EQ" for argument in arguments)
        comparisons = [Comparison(argument["index"], EQUAL, argument["value"]) for argument in arguments]
        array = (Comparison * len(comparisons))(*comparisons)
        for name in set(rule["names"]) - set(without):
            number = library.seccomp_syscall_resolve_name(name.encode())
            if number >= 0:  # The runtime too passes over a call that this machine lacks.
                assert library.seccomp_rule_add_array(rules, ALLOW, number, len(array), array) == 0
    assert library.seccomp_export_bpf(rules, file.fileno()) == 0
    file.seek(0)


def run(*command, without=(), **options):
    layout = ["--ro-bind", "/", "/", "--dev", "/dev", "--chmod", "1777", "/dev/shm"]
    layout += ["--unshare-pid", "--die-with-parent", "--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys"]
    layout += ["--perms", "1777", "--tmpfs", "/tmp"]
    # An ordinary user must reach these three, and root's home folder may hold them.
    if Path.home().is_dir():
        layout += ["--tmpfs", str(Path.home())]
    for path in (Path(sys.base_prefix), Path(sys.prefix), needs.ROOT):
        for parent in reversed(path.parents):
            layout += ["--dir", str(parent)]
        layout += ["--ro-bind", str(path), str(path)]
    if os.getuid() == 0:
        layout += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        command = ("setpriv", "--reuid=10001", "--regid=10001", "--clear-groups", "--inh-caps=-all", *command)
    with tempfile.TemporaryFile() as rules:
        compile_profile(rules, without)
        return subprocess.run(
            [
                needs.program("bwrap"),
                *layout,
                "--seccomp",
                str(rules.fileno()),
                "--chdir",
                needs.ROOT,
                *command,
            ],
            pass_fds=[rules.fileno()],
            capture_output=True,
            text=True,
            **options,
        )
