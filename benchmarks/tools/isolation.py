"""The time and memory of one piece of work, in a process of its own. It needs Linux with glibc."""

import ctypes
import gc
import io
import multiprocessing
import os
import re
import statistics
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.tools import timing

Work = Callable[[], Any]
ENOUGH_SECONDS, MOST_REPEATS = 1.5, 7


@dataclass(frozen=True)
class Cost:
    seconds: float  # The median of the repeats.
    megabytes: float  # How much the process grew during the first repeat.
    peak: float
    outcome: Any


def cost(setup: timing.Setup, get_ready: Callable[[], Work], *, once: bool = False) -> Cost:
    """`get_ready` is not counted. It must be a module's function, or a partial of one."""
    # These are imported here so that they do not add to the measured process's memory.
    from unittest.mock import patch

    from tests.system.servers import clean_environment

    environment = clean_environment(OPENBLAS_NUM_THREADS="1")  # As the site and the command run.
    spawn = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, environment, clear=True), ProcessPoolExecutor(1, spawn) as pool:
        return pool.submit(_measure, setup, get_ready, 1 if once else MOST_REPEATS).result()


def megabytes(field: str, process: int | str = "self") -> float:
    """VmRSS is a process's size, and VmHWM its peak."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1024


def start_django(folder: Path) -> None:
    """With the embedded defaults, and its data in that folder."""
    import django

    os.environ.update(BAKEOFF_DATA=str(folder / "data"), DJANGO_SETTINGS_MODULE="bakeoff_site.settings")
    django.setup()


def site_command(folder: Path, *arguments: str | Path) -> Work:
    """A command of `bakeoff-site`, without the time that Django takes to start and to make its tables."""
    start_django(folder)
    from django.core.management import call_command

    from submissions.management.database import migrate

    migrate()
    return partial(call_command, *map(str, arguments))


def _measure(setup: timing.Setup, get_ready: Callable[[], Work], most_repeats: int) -> Cost:
    with redirect_stdout(io.StringIO()):
        work = get_ready()
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)  # Or the work would hide in memory that was freed before it.
        Path("/proc/self/clear_refs").write_text("5")  # Starts the peak afresh.
        before = megabytes("VmRSS")
        first, outcome = timing.timed(work, setup.clock)
        peak = megabytes("VmHWM")
        times = [first]
        while len(times) < most_repeats and sum(times) < ENOUGH_SECONDS:
            times.append(timing.timed(work, setup.clock)[0])
    return Cost(statistics.median(times), peak - before, peak, outcome)
