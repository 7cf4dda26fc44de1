"""The pairs that `bakeoff score` compares, and how it prints them."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import click

from scoring import Result, Scorer
from scoring.cli.printing import print_table
from scoring.comparison import Comparison, PairVerdict, compare
from scoring.stats.ranks import Ranking

MOST_FOR_ALL_PAIRS = 10


class Pair(NamedTuple):
    comparison: Comparison
    verdict: PairVerdict  # The ranking's, with the run that has the better score first.


def of(scorer: Scorer, results: Sequence[Result]) -> list[Pair]:
    """All pairs of a few runs. Of many runs, each is compared with the next."""
    evidence = {place: result.evidence for place, result in enumerate(results) if result.evidence}
    order = sorted(evidence, key=lambda place: (-evidence[place].score, results[place].name))
    beats = Ranking([evidence[place] for place in order]).beats
    positions = range(len(order))
    wanted = list(combinations(positions, 2) if len(order) <= MOST_FOR_ALL_PAIRS else pairwise(positions))
    comparisons = compare(scorer, results, [(order[first], order[second]) for first, second in wanted])

    def verdict(first: int, second: int, comparison: Comparison) -> PairVerdict:
        return PairVerdict(
            results[order[first]].name,
            results[order[second]].name,
            scorer.ranking,
            comparison.difference,
            comparison.interval,
            comparison.p,
            is_separated=bool(beats[first, second]),
            ranked=len(order),
        )

    return [
        Pair(comparison, verdict(first, second, comparison))
        for (first, second), comparison in zip(wanted, comparisons, strict=True)
        if comparison
    ]


def as_json(pairs: list[Pair]) -> dict[str, Any]:
    records = [
        {"first": verdict.first, "second": verdict.second, "is_separated": verdict.is_separated}
        | asdict(comparison)
        for comparison, verdict in pairs
    ]
    return {"comparisons": records}


def print_all(scorer: Scorer, pairs: list[Pair]) -> None:
    if not pairs:
        return
    metric = scorer.ranking
    # A footnote for each reason why other figures seem to contradict a verdict. A single verdict says it itself.
    discrepancies = dict.fromkeys(verdict.discrepancy for _, verdict in pairs if len(pairs) > 1)
    marks = {text: f" [{number}]" for number, text in enumerate(filter(None, discrepancies), 1)}
    rows = [
        [
            f"{verdict.first} against {verdict.second}",
            ("separated" if verdict.is_separated else "not separated") + marks.get(verdict.discrepancy, ""),
            metric.format_change(comparison.difference),
            " to ".join(map(metric.format_change, comparison.interval or [None])),
            comparison.p_text,
            "yes" if comparison.overlap else "no",
            f"{comparison.won:,}",
            f"{comparison.lost:,}",
            f"{comparison.tied:,}",
        ]
        for comparison, verdict in pairs
    ]
    click.echo()
    if len(pairs) == 1:
        click.echo(f"{pairs[0].verdict}\n")
    header = ["Pair", "Verdict", metric.label, "95% interval", "p", "Overlap", "Won", "Lost", "Tied"]
    print_table([header, *rows])
    click.echo()
    click.echo("Verdict: the one that the ranks follow, from a paired test that is corrected for all pairs.")
    for discrepancy, mark in marks.items():
        click.echo(f"{mark.strip()} {discrepancy}")
    click.echo("The interval and p, which is of a permutation test, are for each pair alone.")
    unit = scorer.task.compared or scorer.task.row
    click.echo(
        f"Overlap: by SIGHAN 2006's rule, which has no say in the verdict. Won, lost and tied count {unit}s."
    )
