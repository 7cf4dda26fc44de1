"""Timing, and the table that reports it."""

import gc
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


@dataclass(frozen=True)
class Setup:
    data: Path
    scratch: Path
    sighan_score: Path | None


def timed(work: Callable[[], Outcome]) -> tuple[float, Outcome]:
    gc.collect()
    start = time.perf_counter()
    outcome = work()
    return time.perf_counter() - start, outcome


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The median wall time."""
    return statistics.median(timed(work)[0] for _ in range(repeats))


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
        print(f"| {work} | {_spell(ours)} | {peer} | {_spell(theirs)} | {theirs / ours:,.1f}× |", flush=True)
    if not peers:
        print(f"| {work} | {_spell(ours)} | | | |", flush=True)


def _spell(duration: float) -> str:
    return f"{duration:.2f} s" if duration >= 1 else f"{duration * 1000:.{1 if duration < 0.1 else 0}f} ms"
