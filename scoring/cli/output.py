"""How the commands print scores and checks."""

import math
from collections.abc import Sequence
from typing import Any

import click

from scoring import Result, Scorer
from scoring.cli.printing import print_notices, print_table
from scoring.refusal import count
from scoring.stats.bootstrap import RESAMPLES
from scoring.stats.jackknife import Jackknife
from scoring.stats.ranks import format_range

Ranges = Sequence[tuple[int, int] | None]


def scores_as_json(scorer: Scorer, results: Sequence[Result], ranges: Ranges) -> dict[str, Any]:
    runs = [
        {
            "name": result.name,
            "metrics": result.metrics,
            "intervals": result.intervals,
            "rank_range": rank_range,
            "notices": result.notices,
        }
        for result, rank_range in zip(results, ranges, strict=True)
    ]
    ranking = {"rank_by": scorer.ranking.key, "lower_is_better": scorer.ranking.lower_is_better}
    return {"task": scorer.task.name, "signature": scorer.signature, **ranking, "runs": runs}


def print_scores(scorer: Scorer, results: Sequence[Result], ranges: Ranges) -> None:
    """A table with the best run first, then its legend and the runs' notices."""
    ranking = scorer.ranking
    defined = [
        metric
        for metric in scorer.metrics
        if any(result.metrics[metric.key] is not None for result in results)
    ]
    others = [metric for metric in defined if metric.is_shown and metric != ranking and not metric.of_corpus]
    best_first = sorted(
        zip(results, ranges, strict=True),
        key=lambda pair: -pair[0].evidence.score if pair[0].evidence else math.inf,
    )
    rows = [
        [
            result.name,
            format_range(rank_range),
            ranking.format(result.metrics[ranking.key]),
            ranking.format_interval(result.intervals.get(ranking.key)),
            *(metric.format(result.metrics[metric.key]) for metric in others),
        ]
        for result, rank_range in best_first
    ]
    print_table([["Run", "Rank", ranking.label, "95% interval", *(metric.label for metric in others)], *rows])
    click.echo()
    for metric in defined:
        if metric.of_corpus:
            click.echo(f"{metric.label}: {metric.format(results[0].metrics[metric.key])}")
    if ranking.lower_is_better:
        click.echo(f"{ranking.label}: lower is better.")
    click.echo(f"Intervals: {_method(scorer)}.")
    if len(results) > 1:
        click.echo("Rank: the places that a run could hold, given which differences are significant.")
    click.echo(f"Signature: {scorer.signature}")
    for result in results:
        print_notices(result.name, result.notices)


def _method(scorer: Scorer) -> str:
    units = count(scorer.units, scorer.unit)
    if not isinstance(scorer.bootstrap, Jackknife):
        return f"{RESAMPLES:,} resamples of {units}"
    return f"a jackknife over {scorer.bootstrap.groups} groups of the {units}" if scorer.units > 1 else "none"


def print_checks(runs: Sequence[dict[str, Any]]) -> None:
    rows = [[run["name"], "no" if "refusal" in run else "yes", str(len(run["notices"]))] for run in runs]
    print_table([["Run", "Fits the input", "Notices"], *rows])
    for run in runs:
        print_notices(run["name"], run["notices"])
