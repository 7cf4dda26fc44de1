"""What all the processes of a sandbox use together, read from outside it.

The kernel limits each process and each folder. Only a cgroup limits their sum, and that needs privileges.
"""

import contextlib
import mmap
import os
from pathlib import Path

from scoring.programs.sandbox.limits import Limit, Limits
from scoring.programs.sandbox.view import WRITABLE

GONE = (FileNotFoundError, ProcessLookupError)


class Usage:
    def __init__(self, first_pid: int, limits: Limits, closing: contextlib.ExitStack) -> None:
        self.first_pid = first_pid
        self.limits = limits
        # Held open, the folders can still be measured when the program has ended.
        self.folders = []
        for folder in WRITABLE:
            self.folders.append(os.open(f"/proc/{first_pid}/root{folder}", os.O_RDONLY))
            closing.callback(os.close, self.folders[-1])

    def exceeded(self) -> Limit | None:
        processes = self._processes()
        if sum(map(len, processes)) > self.limits.processes:
            return "processes"
        # The first sum is quick, but counts a page once for each process that shares it.
        most = self.limits.memory_bytes
        if sum(map(_resident_bytes, processes)) > most and sum(map(_share_bytes, processes)) > most:
            return "memory"
        return self.exceeded_on_disk()

    def exceeded_on_disk(self) -> Limit | None:
        disks = [os.fstatvfs(folder) for folder in self.folders]
        if sum((disk.f_blocks - disk.f_bfree) * disk.f_frsize for disk in disks) >= self.limits.disk_bytes:
            return "disk"
        if sum(disk.f_files - disk.f_ffree - 1 for disk in disks) > self.limits.files:
            return "files"
        return None

    def _processes(self) -> list[list[Path]]:
        """The threads of each process but the first, which is bubblewrap's and adopts every orphan."""
        found: dict[int, list[Path]] = {}
        waiting = [self.first_pid]
        while waiting:
            pid = waiting.pop()
            with contextlib.suppress(*GONE):
                found[pid] = list(Path(f"/proc/{pid}/task").iterdir())
            for thread in found.get(pid, []):
                with contextlib.suppress(*GONE):
                    waiting += map(int, (thread / "children").read_bytes().split())
        return [threads for pid, threads in found.items() if pid != self.first_pid]


def _resident_bytes(threads: list[Path]) -> int:
    # Threads share their memory, but one that has ended shows none.
    for thread in threads:
        with contextlib.suppress(*GONE):
            if pages := int((thread / "statm").read_bytes().split()[1]):
                return pages * mmap.PAGESIZE
    return 0


def _share_bytes(threads: list[Path]) -> int:
    """A process's memory, with each page divided among those that share it."""
    for thread in threads:
        try:
            report = (thread / "smaps_rollup").read_bytes()
        except GONE:
            continue
        except PermissionError:
            break
        if b"\nPss:" in report:
            return int(report.partition(b"\nPss:")[2].split()[0]) * 1024
    return _resident_bytes(threads)
