"""Runs a scorer's code in the sandbox, on the whole test set and without each group of it."""

import json
import os
import pickle
import re
import shlex
import signal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from scoring.formats.text import File
from scoring.programs import sandbox
from scoring.programs.code import Code
from scoring.programs.figures import Figures
from scoring.refusal import ScorerFailed
from scoring.tasks.base import Metric

CORES = 2  # For one run's interval.
SECONDS_TO_START = 1  # With this, the driver outlives a scorer that is out of time, and sends its log.
DRIVER = [
    *("python", "-c"),
    "import os, sys; sys.path[0] = os.path.abspath('driver'); from inside.driver import main; main(); os._exit(0)",
]
# As Codabench replaces them. /app/input has only links, which a program that walks through it would skip.
PLACES = {
    "$input": "/tmp/input",
    "$output": "/app/output",
    "$program": "/app/program",
    "$hidden": "/tmp/input/ref",
    "$predictions": "/tmp/input/res",
    "$tmp": "/app/output",
    "$shared": "/app/output",
}
PYTHON = re.compile(r"(?:.*/)?python[\d.]*")
SHELL_WORDS = {"&&", "||", "|", ";", ">", ">>", "2>", "2>&1", "<"}
SIGKILL = 9  # The module signal lacks it on Windows.
FAULTS = {-signal.SIGSEGV: "crashed with a segmentation fault", -SIGKILL: "was killed"}

Job = Mapping[str, Any]


@dataclass(frozen=True)
class CustomScorer:
    """An organizer's scorer, and how it is run."""

    file: File
    metrics: Sequence[Metric] | None = None  # Those of its trial. Without them, it is run once to learn them.
    example: File | None = None  # A run to learn them from, if not the truth itself.
    limits: sandbox.Limits = field(default_factory=sandbox.Limits)  # Its time is for each scoring of a run.
    packages: Sequence[Path] = ()
    confined: bool = True
    runs_check: bool = True  # Without it, checking a run starts no sandbox.

    @cached_property
    def code(self) -> Code:
        return Code.of(self.file)


class Step(NamedTuple):
    """One call of the scorer."""

    files: dict[str, str]
    log: str
    problem: str = ""


class Evaluation(NamedTuple):
    whole: Figures
    log: str
    without_groups: list[Figures]  # Empty if one of them failed.
    failure: ScorerFailed | None = None  # That one's.


def evaluate(scorer: CustomScorer, job: Job, groups: int = 0) -> Evaluation:
    """It raises ScorerFailed if the whole test set gets no figures."""
    cores = min(CORES, os.cpu_count() or 1, max(1, groups))
    left_out = [None, *range(groups)]
    with _folders(scorer) as folders, ThreadPoolExecutor(cores) as pool:
        turns = [left_out[core::cores] for core in range(cores)]
        by_core = list(pool.map(lambda turn: _steps(scorer, folders, job, turn), turns))
    first = by_core[0].pop(0)
    whole = _figures(scorer.code, first)
    turns[0].pop(0)
    try:
        by_group = {
            group: _figures(scorer.code, step)
            for turn, steps in zip(turns, by_core, strict=True)
            for group, step in zip(turn, steps, strict=False)
        }
    except ScorerFailed as failure:
        return Evaluation(whole, first.log, [], failure)
    return Evaluation(whole, first.log, [by_group[group] for group in range(groups)])


def objection(scorer: CustomScorer, run: Sequence[Any]) -> str | None:
    """The text of the ValueError that the scorer's `check` raises. The sandbox gets no truth."""
    with _folders(scorer) as folders:
        [step] = _steps(scorer, folders, {"run": run}, [None])
    if step.problem:
        raise ScorerFailed(step.problem, step.log)
    match _parsed(step.files.get("scores.json", "")):
        case {"refusal": str(text)}:
            return text
    return None


def _figures(code: Code, step: Step) -> Figures:
    if step.problem:
        raise ScorerFailed(step.problem, step.log)
    try:
        if code.command:
            return Figures.of_program(step.files)
        return Figures.of_function(step.files.get("scores.json", "{}"))
    except ValueError as error:
        raise ScorerFailed(str(error), step.log) from None


def _steps(
    scorer: CustomScorer, folders: Mapping[str, Path], job: Job, left_out: list[int | None]
) -> list[Step]:
    """A step for each group, up to the first that fails."""
    code, limits = scorer.code, scorer.limits
    how = {"command": _words(code.command), "script": code.script, "seconds": limits.seconds}
    outcome = sandbox.run(
        DRIVER,
        folders=folders,
        packages=scorer.packages,
        stdin=pickle.dumps({**job, **how, "left_out": left_out}),
        limits=replace(limits, seconds=limits.seconds * len(left_out) + SECONDS_TO_START),
        confined=scorer.confined,
    )
    steps = []
    for line in outcome.stdout.splitlines()[: len(left_out)]:
        match _parsed(line):
            case {"status": 0, "files": dict(files), "log": str(log)}:
                steps.append(Step({name: str(text) for name, text in files.items()}, log))
            case {"status": int(status), "log": str(log)}:
                return [*steps, Step({}, log, outcome.cause or _problem(status, limits))]
    if len(steps) < len(left_out):
        cause = limits.cause("time") if outcome.limit == "time" else outcome.cause
        log = outcome.stderr[-10_000:].decode(errors="replace")
        steps.append(Step({}, log, cause or _problem(outcome.status, limits)))
    return steps


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _problem(status: int, limits: sandbox.Limits) -> str:
    if status == -signal.SIGALRM:
        return limits.cause("time")
    return f"The scorer {FAULTS.get(status, 'failed')}."


def _words(command: str) -> list[str]:
    """Codabench splits a command without a shell. Any Python that it names is this one."""
    if not command:
        return []
    for variable, place in PLACES.items():
        command = command.replace(variable, place)
    words = shlex.split(command)
    if SHELL_WORDS.intersection(words) or "=" in words[0]:
        return ["sh", "-c", command]
    if PYTHON.fullmatch(words[0]):
        return ["python", *words[2 if words[1:2] == ["-u"] else 1 :]]
    return words


@contextmanager
def _folders(scorer: CustomScorer) -> Iterator[dict[str, Path]]:
    """What the sandbox is given. The truth and the run are never on the host's disk."""
    with tempfile.TemporaryDirectory(prefix="bakeoff-scorer-") as temporary:
        program, links = Path(temporary, "program"), Path(temporary, "input")
        for name, data in scorer.code.files.items():
            (program / name).parent.mkdir(parents=True, exist_ok=True)
            (program / name).write_bytes(data)
            (program / name).chmod(0o755)  # A zip does not always say which files are programs.
        folders = {"/app/program": program, "/driver/inside": Path(__file__).with_name("inside")}
        if scorer.confined:  # Otherwise the driver can make the link itself.
            links.mkdir()
            for name in ("ref", "res"):
                (links / name).symlink_to(f"/tmp/input/{name}")
            folders["/app/input"] = links
        yield folders
