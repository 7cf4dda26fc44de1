"""Tests the sandbox on this machine, and says why it is unavailable."""

import json
import os
import secrets
import socket
import tempfile
from pathlib import Path

from scoring.programs.sandbox.bubblewrap import Unavailable
from scoring.programs.sandbox.limits import Limits
from scoring.programs.sandbox.running import run

# Prints what it could do that it should not.
PROBE = """
import json, os, resource, socket, sys

def can(action):
    try:
        action()
    except OSError:
        return False
    return True

def fork_past_limit():
    resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))
    os.fork() or os._exit(0)

planted_file, variable, port = sys.argv[1:]
open("tmp/copy", "w").write(open("app/program/given").read())
breaches = {
    "read a file of the site": can(lambda: open(planted_file)),
    "read a variable of the site": variable in os.environ,
    "reach the network": can(lambda: socket.socket().connect(("127.0.0.1", int(port)))),
    "write to a read-only folder": can(lambda: open("app/program/given", "w")),
    "start processes without limit": can(fork_past_limit),
}
print(json.dumps([breach for breach, happened in breaches.items() if happened]))
"""

# The kernel's settings that forbid the sandbox: each one's file in /proc/sys, that value, and what it means.
FORBIDDING = [
    ("user/max_user_namespaces", "0", "User namespaces are forbidden (user.max_user_namespaces is 0)."),
    (
        "kernel/unprivileged_userns_clone",
        "0",
        "User namespaces are forbidden (kernel.unprivileged_userns_clone is 0).",
    ),
    (
        "kernel/apparmor_restrict_unprivileged_userns",
        "1",
        "AppArmor restricts user namespaces, so bubblewrap needs a profile that allows them.",
    ),
]
REFUSALS = ("namespace", "permission denied", "not permitted", "not implemented")
PROC = Path("/proc")


def problem() -> str | None:
    """Why no program may be run in the sandbox here, or None if one was run and reached nothing."""
    try:
        return _breach()
    except Unavailable as error:
        return _explained(str(error))
    except OSError as error:
        return f"The sandbox could not be tested: {error}"


def _breach() -> str | None:
    variable = f"PLANTED_{secrets.token_hex(8)}"
    with tempfile.TemporaryDirectory() as temporary, socket.create_server(("127.0.0.1", 0)) as server:
        planted_file = Path(temporary, "planted")
        planted_file.touch()
        program = Path(temporary, "program")
        program.mkdir()
        (program / "given").touch()
        command = ["python", "-c", PROBE, str(planted_file), variable, str(server.getsockname()[1])]
        os.environ[variable] = "planted"
        try:
            outcome = run(command, {"/app/program": program}, limits=Limits(seconds=30))
        finally:
            del os.environ[variable]

    if outcome.status:
        last_line = outcome.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return f"Python does not run in the sandbox. {outcome.cause or last_line}"
    if breaches := json.loads(outcome.stdout):
        return f"The sandbox does not hold: a program in it could {' and '.join(breaches)}."
    return None


def _explained(complaint: str) -> str:
    if not complaint.startswith("bwrap:"):
        return complaint
    return f"{_reason(complaint)} ({complaint.splitlines()[0]})"


def _reason(complaint: str) -> str:
    if "Unknown option" in complaint:
        return "Bubblewrap is too old: the sandbox needs 0.8 or newer."
    if not any(word in complaint.lower() for word in REFUSALS):
        return "Bubblewrap did not start."
    # AppArmor denies permission, and seccomp answers that a call is not permitted or not there.
    profile = _read("self/attr/current")
    is_denied = "Permission denied" in complaint
    if is_denied and profile.endswith("(enforce)"):
        return f"The AppArmor profile {profile.split()[0]} forbids what bubblewrap needs."
    if not is_denied and "Seccomp:\t2" in _read("self/status"):
        return "A seccomp profile, such as Docker's default, forbids user namespaces or mounts."
    for setting, value, meaning in FORBIDDING:
        if _read(f"sys/{setting}") == value:
            return meaning
    return "User namespaces, or mounts within them, are forbidden here."


def _read(name: str) -> str:
    try:
        return (PROC / name).read_text().strip()
    except OSError:
        return ""
