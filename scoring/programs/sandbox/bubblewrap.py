"""Starts a command under bubblewrap, and ends all that it started."""

import contextlib
import ctypes
import json
import math
import os
import platform
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from scoring.programs.sandbox import syscalls, view
from scoring.programs.sandbox.limits import Limits
from scoring.programs.sandbox.usage import Usage
from scoring.programs.sandbox.watching import guarded

NOBODY = 65534
SECONDS_TO_START = 30
OPEN_FILES = 1024
# The kernel's limit lies a little above ours, so that a program is seen to pass ours.
SPARE_PROCESSES = 8
# Called by number, since conda's build of Python lacks their functions.
PIDFD_SEND_SIGNAL, PIDFD_OPEN = 424, 434

ISOLATION = [
    *("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
    *("--unshare-cgroup-try", "--hostname", "sandbox", "--new-session", "--die-with-parent"),
    *("--cap-drop", "ALL"),
]

# The limit on processes does not bind root, so root's program runs as nobody. It keeps one capability,
# within its namespace: to read the folders that it is given, whoever owns them.
ROOTS_CAPABILITIES = ("CAP_SETUID", "CAP_SETGID", "CAP_SETPCAP", "CAP_DAC_READ_SEARCH")
BECOME_NOBODY = [
    *("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--securebits=+no_setuid_fixup"),
    *("--inh-caps=-all,+dac_read_search", "--ambient-caps=-all,+dac_read_search"),
]

# Says that the sandbox stands, and waits until it is watched. If the parent has died, nothing starts.
HANDSHAKE = ["sh", "-c", 'echo && read -r _ && exec "$@"', "sandbox"]


class Unavailable(Exception):
    """The sandbox did not start, through no fault of the program."""


@contextlib.contextmanager
def started(
    command: Sequence[str], folders: Mapping[str, Path], packages: Sequence[Path], limits: Limits
) -> Iterator[tuple[subprocess.Popen[bytes], Usage]]:
    executable = _executable()
    as_root = os.getuid() == 0
    with contextlib.ExitStack() as closing:
        ours, theirs = map(closing.enter_context, socket.socketpair())
        ours.settimeout(SECONDS_TO_START)
        rules = _as_file(syscalls.program(), closing)
        search_path = _as_file(view.search_path(packages), closing)
        waiting = closing.enter_context(theirs.dup())

        options = [*ISOLATION, "--seccomp", str(rules), "--info-fd", str(theirs.fileno())]
        options += view.options(folders, packages, limits.disk_bytes)
        options += ["--perms", "0444", "--file", str(search_path), f"{view.USER_SITE}/packages.pth"]
        options += ["--remount-ro", "/", "--chdir", "/"]
        passed = [rules, search_path, theirs.fileno()]
        launcher = [*_kernel_limits(limits), *HANDSHAKE]
        if as_root:
            options += ["--userns-block-fd", str(waiting.fileno())]
            for capability in ROOTS_CAPABILITIES:
                options += ["--cap-add", capability]
            passed.append(waiting.fileno())
            launcher = BECOME_NOBODY + launcher

        arguments = [executable, *options, "--", *launcher, *command]
        process = closing.enter_context(guarded(arguments, env=view.VARIABLES, pass_fds=passed))
        theirs.close()
        waiting.close()
        try:
            usage = _release(process, ours, limits, closing)
        except (OSError, EOFError) as error:
            raise Unavailable(_complaint(process) or str(error)) from error
        yield process, usage


def _executable() -> str:
    if sys.platform != "linux":
        system = "macOS" if sys.platform == "darwin" else platform.system()
        raise Unavailable(f"The sandbox needs Linux, and this is {system}.")
    if platform.machine() not in syscalls.MACHINES:
        raise Unavailable(f"The sandbox needs an x86-64 or ARM64 machine, and this is {platform.machine()}.")
    if executable := shutil.which("bwrap"):
        return executable
    raise Unavailable("Bubblewrap is not installed. On Debian or Ubuntu: apt install bubblewrap")


def _kernel_limits(limits: Limits) -> list[str]:
    return [
        "prlimit",
        f"--nproc={limits.processes + SPARE_PROCESSES}",
        f"--data={limits.memory_bytes}",
        f"--nofile={OPEN_FILES}",
        f"--cpu={math.ceil(limits.seconds + 1) * (os.cpu_count() or 1)}",  # In case its watcher is stopped.
        "--core=0",
    ]


def _as_file(content: bytes, closing: contextlib.ExitStack) -> int:
    descriptor = closing.enter_context(tempfile.TemporaryFile()).fileno()  # noqa: SIM115
    os.pwrite(descriptor, content, 0)
    return descriptor


def _release(
    process: subprocess.Popen[bytes], channel: socket.socket, limits: Limits, closing: contextlib.ExitStack
) -> Usage:
    """Waits for the sandbox to stand, and lets the command start."""
    assert process.stdin and process.stdout
    first_pid = _first_pid(channel)
    first_process = _system_call(PIDFD_OPEN, first_pid, 0)
    closing.callback(_end, first_process)
    if os.getuid() == 0:
        _map_users(first_pid)
        channel.sendall(b"\n")
    if not _readable(process.stdout.fileno(), SECONDS_TO_START) or not process.stdout.read(1):
        raise EOFError("Bubblewrap did not start the command.")

    usage = Usage(first_pid, limits, closing)
    # If the machine runs out of memory between two looks, the kernel ends the program and not the site.
    for pid in Path(f"/proc/{first_pid}/task/{first_pid}/children").read_text().split():
        with contextlib.suppress(PermissionError):
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")
    process.stdin.write(b"\n")
    return usage


def _first_pid(channel: socket.socket) -> int:
    report = b""
    while b"}" not in report:
        chunk = channel.recv(4096)
        if not chunk:
            raise EOFError("Bubblewrap made no sandbox.")
        report += chunk
    return int(json.loads(report)["child-pid"])


def _map_users(pid: int) -> None:
    """Gives every user and group its own number in the sandbox. Bubblewrap alone maps only one."""
    for name in ("uid_map", "gid_map"):
        ranges = map(str.split, Path("/proc/self", name).read_text().splitlines())
        same = "".join(f"{first} {first} {count}\n" for first, _, count in ranges)
        Path(f"/proc/{pid}/{name}").write_text(same)


def _end(first_process: int) -> None:
    """The first process of a namespace ends only after the kernel has ended all the others."""
    with contextlib.suppress(ProcessLookupError):
        _system_call(PIDFD_SEND_SIGNAL, first_process, signal.SIGKILL, 0, 0)
    _readable(first_process, SECONDS_TO_START)
    os.close(first_process)


def _system_call(number: int, *arguments: int) -> int:
    result: int = ctypes.CDLL(None, use_errno=True).syscall(*map(ctypes.c_long, (number, *arguments)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _readable(descriptor: int, seconds: float) -> bool:
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(seconds * 1000))


def _complaint(process: subprocess.Popen[bytes]) -> str:
    assert process.stderr
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)
    os.set_blocking(process.stderr.fileno(), False)
    return (process.stderr.read() or b"").decode(errors="replace").strip()
