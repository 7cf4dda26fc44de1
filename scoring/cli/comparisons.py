"""The pairs that `bakeoff score` compares, and how it prints them."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations, pairwise
from typing import Any

import click

from scoring import Result, Scorer
from scoring.cli.output import print_table
from scoring.comparison import Comparison, compare

MOST_FOR_ALL_PAIRS = 10

Pair = tuple[str, str, Comparison]


def of(scorer: Scorer, results: Sequence[Result]) -> list[Pair]:
    """The higher score comes first in each. Of many runs, each is compared with the next."""
    scores = {place: result.evidence.score for place, result in enumerate(results) if result.evidence}
    order = sorted(scores, key=lambda place: (-scores[place], results[place].name))
    pairs = list(combinations(order, 2) if len(order) <= MOST_FOR_ALL_PAIRS else pairwise(order))
    compared = zip(pairs, compare(scorer, results, pairs), strict=True)
    return [(results[first].name, results[second].name, own) for (first, second), own in compared if own]


def as_json(pairs: list[Pair]) -> dict[str, Any]:
    return {
        "comparisons": [{"first": first, "second": second, **asdict(own)} for first, second, own in pairs]
    }


def print_all(scorer: Scorer, pairs: list[Pair]) -> None:
    if not pairs:
        return
    metric = scorer.ranking
    rows = [
        [
            f"{first} against {second}",
            metric.format_change(own.difference),
            " to ".join(map(metric.format_change, own.interval or [None])),
            own.p_text,
            "yes" if own.overlap else "no",
            *(f"{rows:,}" for rows in (own.won, own.lost, own.tied)),
        ]
        for first, second, own in pairs
    ]
    click.echo()
    print_table([["Pair", metric.label, "95% interval", "p", "Overlap", "Won", "Lost", "Tied"], *rows])
    click.echo()
    if len(pairs) == 1:
        [(first, second, own)] = pairs
        click.echo(own.meaning(first, second, metric))
    click.echo("p: of a paired permutation test, uncorrected. The ranks are corrected for all pairs.")
    click.echo(f"Overlap: by the 2006 bakeoff's rule. Won, lost and tied count {scorer.task.row}s.")
