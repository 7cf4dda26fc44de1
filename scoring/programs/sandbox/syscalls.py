"""A seccomp filter for what namespaces leave open. See seccomp(2) for the form of its program."""

import errno
import platform
import socket
import struct

# The AUDIT_ARCH value of each machine, in the order of the numbers below.
MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

CLONE = (56, 220)
SOCKET = (41, 198)
# These answer as an older kernel would, so that a library takes its other way.
ABSENT = {
    # In a namespace of its own, a program could mount a disk that has no limit.
    "unshare": (272, 97),
    "setns": (308, 268),
    "clone3": (435, 435),
    # These hold memory that counts against no process.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # These reach past the namespaces, or into parts of the kernel that no scorer needs.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "open_by_handle_at": (304, 265),
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "syslog": (103, 116),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
}

LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
NUMBER, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x00050000
X32_CALLS = 0x40000000
CLONE_NEWUSER = 0x10000000


def program() -> bytes:
    machine = platform.machine()
    column = list(MACHINES).index(machine)
    absent = _step(RETURN, FAIL | errno.ENOSYS)
    allow = _step(RETURN, ALLOW)

    # The 32-bit calls have other numbers.
    steps = [_step(LOAD, ARCHITECTURE), _step(IF_EQUAL, MACHINES[machine], then_skip=1), absent]
    steps += [_step(LOAD, NUMBER), _step(IF_AT_LEAST, X32_CALLS, else_skip=1), absent]
    for numbers in ABSENT.values():
        steps += [_step(IF_EQUAL, numbers[column], else_skip=1), absent]

    steps += [_step(IF_EQUAL, CLONE[column], else_skip=4), _step(LOAD, FIRST_ARGUMENT)]
    steps += [_step(IF_ANY_BIT, CLONE_NEWUSER, else_skip=1), _step(RETURN, FAIL | errno.EPERM), allow]

    # A network namespace does not confine every family: a vsock reaches a virtual machine's host.
    steps += [_step(IF_EQUAL, SOCKET[column], else_skip=5), _step(LOAD, FIRST_ARGUMENT)]
    steps += [_step(IF_EQUAL, socket.AF_UNIX, then_skip=3), _step(IF_EQUAL, socket.AF_INET, then_skip=2)]
    steps += [_step(IF_EQUAL, socket.AF_INET6, then_skip=1), _step(RETURN, FAIL | errno.EAFNOSUPPORT), allow]
    return b"".join(steps)


def _step(code: int, value: int, then_skip: int = 0, else_skip: int = 0) -> bytes:
    return struct.pack("HBBI", code, then_skip, else_skip, value)
