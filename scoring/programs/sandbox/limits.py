"""What a program may use, and the words for each limit that ends one."""

from dataclasses import dataclass
from typing import Literal

Limit = Literal["time", "memory", "processes", "disk", "files", "output"]

MB = 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float = 60
    memory_bytes: int = 2048 * MB  # Of all its processes together.
    processes: int = 64  # Threads count too.
    disk_bytes: int = 256 * MB  # Of all its writable folders together.
    files: int = 20_000
    output_bytes: int = 16 * MB  # Of stdout and stderr together.

    def cause(self, limit: Limit) -> str:
        causes = {
            "time": f"The program ran for longer than its time limit of {self.seconds:g} s.",
            "memory": f"The program needed more than its limit of {size(self.memory_bytes)} of memory.",
            "processes": f"The program started more than its limit of {self.processes} processes and threads.",
            "disk": f"The program filled its limit of {size(self.disk_bytes)} of disk space.",
            "files": f"The program made more than its limit of {self.files:,} files on disk.",
            "output": f"The program printed more than its limit of {size(self.output_bytes)} of output.",
        }
        return causes[limit]


@dataclass(frozen=True)
class Outcome:
    stdout: bytes
    stderr: bytes
    status: int  # As a shell gives it: 128 + n after signal n. Never 0 if a limit ended the program.
    cause: str | None  # Which limit ended the program, if one did.
    seconds: float
    limit: Limit | None = None  # The same, for code to read.


def size(byte_count: int) -> str:
    if byte_count < MB:
        return f"{byte_count:,} bytes"
    return f"{byte_count / MB:,.0f} MB"
