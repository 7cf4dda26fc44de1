"""Ten times the usual size: the time and memory of each task, baseline, conversion and export, and of a worker."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.tools import isolation, targets
from benchmarks.tools.corpora import TASKS, Corpus, corpus, varied_runs, write_manifest
from benchmarks.tools.isolation import Cost, Work
from benchmarks.tools.timing import Setup, spell
from scoring import Checker, File, make_task
from scoring.cli.conversion import Converter

TIMES = 10
MOST_GROWTH = 12
WORKER_MEGABYTES = 500
RUNS = 14
# The corpus of a task, and what it is converted to.
CONVERSIONS = {
    "XML to words": ("joint", "ws"),
    "XML to tags": ("joint", "ner"),
    "tags to spans": ("ner", "spans"),
    "CoNLL-U to tags": ("pos", "pos"),
    "CoNLL-U to the input": ("pos", "input"),
}
# How many copies of a task's corpus hold a million words. Each of the two references of `mt` has that many.
MILLION_WORDS = {"ws": 10, "ner": 10, "joint": 10, "pos": 84, "mt": 30, "sum": 270}


def scaling(setup: Setup) -> None:
    targets.heading("Ten times the size: time")
    memory: list[tuple[str, Cost, Cost]] = []

    def compare(name: str, usual: Cost, large: Cost) -> None:
        _report(name, usual.seconds, large.seconds, spell)
        memory.append((name, usual, large))

    def both(name: str, sizes: list[Corpus], get_ready: Callable[[Corpus], Work]) -> None:
        compare(name, *(isolation.cost(setup, partial(get_ready, files)) for files in sizes))

    corpora = {task: [corpus(setup, task, times) for times in (1, TIMES)] for task in TASKS}
    for task, sizes in corpora.items():
        both(f"`{task}`: read the truth, score a run", sizes, _first_score)
        both(f"`{task}`: each later run", sizes, _later_score)
        if make_task(task).baseline_method:
            both(f"`{task}`: the baseline", [_with_input(setup, files) for files in sizes], _baseline)
    for name, (task, target) in CONVERSIONS.items():
        both(f"Convert {name}", corpora[task], partial(_conversion, target))
    usual = _exports(setup, 1, RUNS)
    for name, (times, runs) in (("PKU × 10", (TIMES, RUNS)), (f"{TIMES * RUNS} runs", (1, TIMES * RUNS))):
        for command, large in _exports(setup, times, runs).items():
            compare(f"`bakeoff-site {command}`, {name}", usual[command], large)

    targets.heading("Ten times the size: memory beyond the process's own")
    for name, small, large in memory:
        # Less than a megabyte cannot be measured reliably.
        _report(name, max(small.megabytes, 1), large.megabytes, _spell_size)


def worker(setup: Setup) -> None:
    targets.heading("A worker's peak memory, on test sets of a million words")
    names = setup.data / "sighan/msra/training.bio"
    corpora = [
        replace(
            corpus(setup, task, times, with_training=False),
            training=names if task in ("ner", "joint") else corpus(setup, task).training,
        )
        for task, times in (MILLION_WORDS | {"label": TIMES}).items()
    ]
    for files in corpora:
        manifest = write_manifest(setup.scratch / files.task, [files])
        load = partial(isolation.site_command, setup.scratch, "load", manifest)
        size = ", 100,000 items" if files.task == "label" else ""
        name = f"`{files.task}`{size}: make the edition, score a run"
        _report_peak(name, isolation.cost(setup, load, once=True))
    _report_peak(
        f"One process scores all {len(corpora)} in turn",
        isolation.cost(setup, partial(_score_stored_runs, setup.scratch), once=True),
    )


def _first_score(files: Corpus) -> Work:
    return lambda: files.scorer().score([File.read(files.runs[0])])[0].metrics


def _later_score(files: Corpus) -> Work:
    scorer = files.scorer()
    run = File.read(files.runs[0])
    scorer.score([run])
    return lambda: scorer.score([run])[0].metrics


def _with_input(setup: Setup, files: Corpus) -> Corpus:
    path = setup.scratch / f"input-{files.truths[0].name}"
    path.write_text(replace(files, training=None).scorer().input)
    return replace(files, input=path)


def _baseline(files: Corpus) -> Work:
    assert files.input and files.training
    test_input = File.read(files.input)
    training = File.read(files.training)
    return lambda: len(Checker(make_task(files.task), test_input).baseline(training))


def _conversion(target: str, files: Corpus) -> Work:
    return lambda: len(Converter(target).convert(files.truths))


def _exports(setup: Setup, times: int, runs: int) -> dict[str, Cost]:
    files = corpus(setup, "ws", times)
    folder = setup.scratch / f"site-{times}-{runs}"
    folder.mkdir()
    manifest = write_manifest(
        folder / "manifest", [replace(files, runs=varied_runs(files.truths[0], runs, folder))]
    )
    commands: dict[str, list[str | Path]] = {
        "load": [manifest],
        "report": ["large", folder / "report"],
        "archive": ["large", folder / "large.zip"],
    }
    return {
        command: isolation.cost(
            setup, partial(isolation.site_command, folder, command, *arguments), once=True
        )
        for command, arguments in commands.items()
    }


def _score_stored_runs(folder: Path) -> Work:
    isolation.start_django(folder)
    from submissions import tasks  # noqa: F401  # All that a worker imports.
    from submissions.domain.runs import scoring_queue
    from submissions.models import Score

    def work() -> None:
        for score in Score.objects.exclude(run=None).defer(*Score.ARRAYS).order_by("pk"):
            assert score.run
            if scoring_queue.results_of(score.run, score.edition)[score.edition].metrics != score.metrics:
                raise SystemExit(f"The {score} came out otherwise the second time.")

    return work


def _report(name: str, usual: float, large: float, spelled: Callable[[float], str]) -> None:
    targets.report(
        name, spelled(large), f"{spelled(usual)} at the usual size", large / usual, most=MOST_GROWTH
    )


def _report_peak(name: str, cost: Cost) -> None:
    figure = f"{_spell_size(cost.peak)}, in {spell(cost.seconds)}"
    targets.report(name, figure, _spell_size(WORKER_MEGABYTES), cost.peak / WORKER_MEGABYTES, most=1)


def _spell_size(megabytes: float) -> str:
    return f"{megabytes:,.0f} MB"
