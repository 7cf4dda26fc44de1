"""Timing, and the table that reports it."""

import gc
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

COMMAND = Path(sys.executable).with_name("bakeoff")
Outcome = TypeVar("Outcome")
Clock = Callable[[], float]


@dataclass(frozen=True)
class Setup:
    data: Path
    scratch: Path
    sighan_score: Path | None
    conlleval: Path | None = None
    clock: Clock = time.perf_counter
    conll2018: Path | None = None
    other_python: Path | None = None


def processor_time() -> float:
    """Of this process and its finished children. A busy machine disturbs it less than it does wall time."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], Outcome], clock: Clock = time.perf_counter) -> tuple[float, Outcome]:
    gc.collect()
    start = clock()
    outcome = work()
    return clock() - start, outcome


def seconds(work: Callable[[], object], repeats: int, clock: Clock = time.perf_counter) -> float:
    """The median time."""
    return statistics.median(timed(work, clock)[0] for _ in range(repeats))


def output_of(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


def require_agreement(what: str, ours: float | None, theirs: float, tolerance: float) -> None:
    """A faster wrong answer is no result."""
    if ours is None or abs(ours - theirs) > tolerance:
        raise SystemExit(f"{what}: Bakeoff gives {ours} and the peer {theirs}.")


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| Work | Bakeoff | Peer | Peer's time | Ratio |\n|---|---:|---|---:|---:|")


def report(work: str, ours: float, peers: Sequence[tuple[str, float]] = ()) -> None:
    for peer, theirs in peers:
        print(f"| {work} | {spell(ours)} | {peer} | {spell(theirs)} | {theirs / ours:,.1f}× |", flush=True)
    if not peers:
        print(f"| {work} | {spell(ours)} | | | |", flush=True)


def spell(duration: float) -> str:
    if duration >= 1:
        return f"{duration:.2f} s"
    decimals = 1 if duration < 0.1 else 0
    return f"{duration * 1000:.{decimals}f} ms"
