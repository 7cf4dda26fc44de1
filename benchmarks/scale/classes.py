"""Analyses of very many classes or items, each in a process of its own."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.tools import isolation
from benchmarks.tools.isolation import Cost, Work
from benchmarks.tools.timing import Setup, spell
from scoring import File, Scorer, limits, make_task
from scoring.analysis import Analyst
from scoring.arrays import Ints
from scoring.comparison import compare

ITEMS, CLASSES, FEW_CLASSES = 20_000, 1000, 10
MOST_SECONDS, MOST_MEGABYTES = 1, 300
MANY_ITEMS = 1_000_000
TOKENS_A_SENTENCE = 10
LABEL_METRICS = ["macro_f1", "accuracy", "weighted_f1", "f1_of_macro", "mcc", "kappa", "quadratic_kappa"]


def classes(setup: Setup) -> None:
    _heading(f"A comparison of two runs of {ITEMS:,} items", f"In {FEW_CLASSES} classes")
    cases = [("label", key, CLASSES) for key in LABEL_METRICS]
    cases += [("multilabel", "macro_f1", CLASSES), ("pos", "macro_f1", CLASSES)]
    cases.append(("ner", "macro_f1", limits.ENTITY_TYPES))
    references: dict[str, Cost] = {}
    for task, metric, number in cases:
        wide = isolation.cost(setup, partial(_comparison, task, metric, number), once=True)
        if task not in references:
            references[task] = isolation.cost(
                setup, partial(_comparison, task, metric, FEW_CLASSES), once=True
            )
        is_met = wide.seconds < MOST_SECONDS and wide.peak < MOST_MEGABYTES
        target = f"{MOST_SECONDS} s, {MOST_MEGABYTES} MB | {'yes' if is_met else '**no**'}"
        _line(f"`{task}`, {metric}, {number:,} classes", wide, references[task], target)

    _heading("A breakdown", "The run's score")
    sizes = [(task, ITEMS, number) for task, metric, number in cases if metric == "macro_f1"]
    for task, items, number in [*sizes, ("label", MANY_ITEMS, 20)]:
        costs = (
            isolation.cost(setup, partial(get_ready, task, items, number), once=True)
            for get_ready in (_breakdown, _score)
        )
        _line(f"`{task}`, {items:,} items in {number:,} classes", next(costs), next(costs), " | ")


def _comparison(task: str, metric: str, number: int) -> Work:
    truth, *runs = _files(task, ITEMS, number, runs=2)
    scorer = Scorer(make_task(task, options={"rank_by": metric}), truth)
    results = [result for run in runs for result in scorer.score([run])]
    return lambda: len(compare(scorer, results, [(0, 1)]))


def _breakdown(task: str, items: int, number: int) -> Work:
    truth, run = _files(task, items, number, runs=1)
    analyst = Analyst(make_task(task), truth)
    tally = analyst.tally(run, [])
    return lambda: len(analyst.breakdown(analyst.review(run), tally).sections)


def _score(task: str, items: int, number: int) -> Work:
    truth, run = _files(task, items, number, runs=1)
    scorer = Scorer(make_task(task), truth)
    return lambda: len(scorer.score([run]))


def _files(task: str, items: int, number: int, runs: int) -> list[File]:
    """The truth, and runs that have four answers in five right."""
    rng = np.random.default_rng(0)
    true, *guesses = rng.integers(number, size=(1 + runs, items, 2))
    given = [np.where(rng.random(true.shape) < 0.8, true, guess) for guess in guesses]
    return [File("answers.txt", WRITERS[task](answers).encode()) for answers in (true, *given)]


def _table(header: str, pattern: str, answers: Ints) -> str:
    """The texts have many lengths, so that a breakdown has all its sections."""
    rows = (
        f"{row},{'a' * (1 + row % 11)},{pattern.format(*pair)}\n" for row, pair in enumerate(answers.tolist())
    )
    return f"id,text,{header}\n" + "".join(rows)


def _tokens(pattern: str, answers: Ints) -> str:
    lines = []
    for row, tag in enumerate(answers[:, 0].tolist()):
        ends_sentence = row * row % 97 < 97 / TOKENS_A_SENTENCE
        lines.append(f"word{row % 5000} {pattern.format(tag)}\n" + "\n" * ends_sentence)
    return "".join(lines)


WRITERS: dict[str, Callable[[Ints], str]] = {
    "label": partial(_table, "label", "{0}"),
    "multilabel": partial(_table, "labels", '"a{0},a{1}"'),
    "pos": partial(_tokens, "T{}"),
    "ner": partial(_tokens, "B-T{}"),
}


def _heading(title: str, reference: str) -> None:
    print(
        f"\n### {title}\n\n| Work | Time, peak memory | {reference} | Target | Met |\n|---|---:|---:|---|---|"
    )


def _line(work: str, ours: Cost, reference: Cost, verdict: str) -> None:
    figures = " | ".join(f"{spell(cost.seconds)}, {cost.peak:,.0f} MB" for cost in (ours, reference))
    print(f"| {work} | {figures} | {verdict} |", flush=True)
