"""The time to read each truth and each run, alone or beside another checkout of Bakeoff."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from benchmarks.tools import corpora, reading_timer, targets
from benchmarks.tools.corpora import Corpus
from benchmarks.tools.timing import Setup

ROUNDS = 10
# Beside the corpus of each task: the task, the folder, the truths, and the encoding of some runs.
MORE_CORPORA = (
    ("ws", "sighan/pku", "truth.utf8", "gb18030"),
    ("ws", "sighan/cityu", "truth.utf8", "big5hkscs"),
    ("ner", "wnut17", "truth.conll", None),
    ("qa", "mixed/xquad-en", "truth.json", None),
    ("mt", "wmt22/en-zh", "reference_*", None),
)


def reading(setup: Setup) -> None:
    targets.heading("Reading: the least CPU time to prepare a truth, or to check a run")
    pythons = [Path(sys.executable), *filter(None, [setup.other_python])]
    with ExitStack() as stack:
        timers = [stack.enter_context(_start_timer(python)) for python in pythons]
        for corpus, encoding in _corpora(setup):
            # They take turns, so that a busy spell of the machine slows both.
            rounds = [[_times(timer, corpus, encoding) for timer in timers] for _ in range(ROUNDS)]
            least = [list(map(_least, zip(*times, strict=True))) for times in zip(*rounds, strict=True)]
            folder = corpus.truths[0].parent
            title = f"`{corpus.task}`, {'generated' if folder == setup.scratch else folder.name}"
            names = ["the truth", *(f"`{run.name}`" for run in corpus.runs)]
            for name, *seconds in zip(names, *least, strict=True):
                _report(f"{title}: {name}", *seconds)


def _corpora(setup: Setup) -> Iterator[tuple[Corpus, str | None]]:
    for task, name, truths, encoding in MORE_CORPORA:
        folder = setup.data / name
        corpus = Corpus(task, sorted(folder.glob(truths)), sorted(folder.glob("runs/*")))
        yield replace(corpus, input=next(folder.glob("source.*"), None)), encoding
    for task in corpora.TASKS:
        if task != "ws":  # PKU is above, with all its runs.
            yield corpora.corpus(setup, task, most_runs=sys.maxsize, with_training=False), None


def _start_timer(python: Path) -> subprocess.Popen[str]:
    """Isolated, so that each Python imports the `scoring` that is installed in it."""
    if subprocess.run([python, "-I", "-c", "import scoring"], capture_output=True, check=False).returncode:
        raise SystemExit(f"Bakeoff is not installed in {python}.")
    command = [str(python), "-I", reading_timer.__file__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _times(timer: subprocess.Popen[str], corpus: Corpus, encoding: str | None) -> list[float | None]:
    assert timer.stdin and timer.stdout
    files = {"truths": corpus.truths, "runs": corpus.runs, "source": corpus.input}
    print(
        json.dumps({"task": corpus.task, "encoding": encoding, **files}, default=str),
        file=timer.stdin,
        flush=True,
    )
    answer = timer.stdout.readline()
    if not answer:
        raise SystemExit(f"{corpus.truths[0]} was not timed, for the reason above.")
    times: list[float | None] = json.loads(answer)
    return times


def _least(times: tuple[float | None, ...]) -> float | None:
    return min((seconds for seconds in times if seconds is not None), default=None)


def _report(work: str, ours: float | None, *others: float | None) -> None:
    if not others:
        targets.without_peer(work, _spell(ours), "--other-python")
    elif ours and others[0]:
        targets.report(work, _spell(ours), f"the other, {_spell(others[0])}", ours / others[0], most=1)
    else:
        print(f"| {work} | {_spell(ours)} | the other, {_spell(others[0])} | | | |", flush=True)


def _spell(seconds: float | None) -> str:
    return "refused" if seconds is None else f"{seconds * 1000:.3g} ms"
