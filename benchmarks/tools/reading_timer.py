"""Times reading for the benchmark `reading`: a corpus on each line of input, its times on a line of output.

Another checkout's Python runs this file too, so it uses only what every release of `scoring` has.
"""

import gc
import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from scoring import File, Refusal, Scorer, make_task

REPEATS = 5


def least_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def reading_times(
    task: str, truths: list[str], runs: list[str], source: str | None, encoding: str | None
) -> list[float | None]:
    """Of preparing the truth without training data, then of checking each run. A refused run has no time."""
    test_input = File.read(source) if source else None
    prepare = partial(
        Scorer, make_task(task), list(map(File.read, truths)), input=test_input, encoding=encoding
    )
    checker = prepare().checker
    gc.collect()
    times: list[float | None] = [least_seconds(prepare)]
    for run in map(File.read, runs):
        seconds = None
        with suppress(Refusal):
            seconds = least_seconds(partial(checker.check, run))
        times.append(seconds)
    return times


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(reading_times(**json.loads(line))), flush=True)
