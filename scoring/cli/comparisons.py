"""The pairs that `bakeoff score` compares, and how it prints them."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import click

from scoring import Result, Scorer
from scoring.cli.output import print_table
from scoring.comparison import Comparison, compare

MOST_FOR_ALL_PAIRS = 10


class Pair(NamedTuple):
    first: str  # The name of the run with the better score.
    second: str
    comparison: Comparison


def of(scorer: Scorer, results: Sequence[Result]) -> list[Pair]:
    """All pairs of a few runs. Of many runs, each is compared with the next."""
    scores = {place: result.evidence.score for place, result in enumerate(results) if result.evidence}
    order = sorted(scores, key=lambda place: (-scores[place], results[place].name))
    places = list(combinations(order, 2) if len(order) <= MOST_FOR_ALL_PAIRS else pairwise(order))
    return [
        Pair(results[first].name, results[second].name, comparison)
        for (first, second), comparison in zip(places, compare(scorer, results, places), strict=True)
        if comparison
    ]


def as_json(pairs: list[Pair]) -> dict[str, Any]:
    records = [{"first": pair.first, "second": pair.second, **asdict(pair.comparison)} for pair in pairs]
    return {"comparisons": records}


def print_all(scorer: Scorer, pairs: list[Pair]) -> None:
    if not pairs:
        return
    metric = scorer.ranking
    rows = [
        [
            f"{first} against {second}",
            metric.format_change(comparison.difference),
            " to ".join(map(metric.format_change, comparison.interval or [None])),
            comparison.p_text,
            "yes" if comparison.overlap else "no",
            f"{comparison.won:,}",
            f"{comparison.lost:,}",
            f"{comparison.tied:,}",
        ]
        for first, second, comparison in pairs
    ]
    click.echo()
    print_table([["Pair", metric.label, "95% interval", "p", "Overlap", "Won", "Lost", "Tied"], *rows])
    click.echo()
    if len(pairs) == 1:
        [(first, second, comparison)] = pairs
        click.echo(comparison.meaning(first, second, metric))
    click.echo("p: of a paired permutation test, uncorrected. The ranks are corrected for all pairs.")
    click.echo(
        f"Overlap: by the 2006 bakeoff's rule. Won, lost and tied count {scorer.task.compared or scorer.task.row}s."
    )
