"""By default, glibc keeps the largest answers that each thread has freed. A rush then leaves 100 MB behind."""

import ctypes
import platform

# The numbers of the options, from malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
OPTIONS = {
    M_MMAP_THRESHOLD: 2 * 2**20,  # A larger block goes back to the system as soon as it is freed.
    M_TRIM_THRESHOLD: 8 * 2**20,
    M_ARENA_MAX: 2,  # Threads take turns under the GIL anyway.
}


def keep_little() -> None:
    if platform.libc_ver()[0] == "glibc":
        for option, value in OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)
