"""The report's paragraphs."""

from typing import NamedTuple

from scoring.stats.bootstrap import RESAMPLES
from scoring.stats.jackknife import GROUPS
from scoring.stats.ranks import ALPHA, FEW_UNITS
from submissions.domain.results.standings import Standings
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.questions import reporting
from submissions.exchange.report import labels
from submissions.exchange.report.markup import Paragraph, Written
from submissions.models import Counts, Edition, Split, Team
from submissions.models.runs.run import RunQuerySet

Declarations = dict[str, list[str]]  # Each text that a team declared, with the runs that it is for.


class Passage(NamedTuple):
    heading: str  # It may be empty.
    paragraphs: list[Paragraph]


def methods(tables: list[Standings]) -> Passage:
    """How runs were scored and ranked, and then a line for each corpus."""
    editions = list(dict.fromkeys(table.edition for table in tables))
    paragraph = (
        f"Each run was scored by Bakeoff. The 95% interval of the ranking metric is a percentile interval from "
        f"{RESAMPLES:,} bootstrap resamples of the test set, which all runs share. It covers the choice of test text, "
        f"not the randomness of training. {_ranked_runs(tables)} Each pair of ranked runs got a two-sided "
        "paired test, from the bootstrap standard error of its difference. Intervals and tests use Student's t on the "
        f"effective number of resampled units. Holm's correction at {ALPHA} was applied over all pairs of a table, and "
        f"runs that differ in {FEW_UNITS} units or fewer were not separated. A rank range goes from one plus the runs "
        "that are significantly better to the number of runs less those that are significantly worse. Runs that are "
        "not separated are not thereby equal."
    )
    if any(edition.margins for edition in editions):
        paragraph += (
            " Cr and Cp are the margins of the 2006 SIGHAN bakeoff, two binomial standard errors of recall and "
            "precision, and two runs overlap when both margins do. They treat items as independent, so they are too "
            "narrow, and they do not decide the ranks."
        )
    if any(edition.corpus.task_class.takes_scorer for edition in editions):
        paragraph += (
            " Where the organizers' own scorer was used, the jackknife took the place of the bootstrap: each run was "
            f"scored without each of up to {GROUPS} groups of units. A score that has no interval was not separated."
        )
    if any(edition.whole for edition in editions):
        paragraph += (
            " While runs came in, they were scored on a live share: a secret, random part of the test units. The "
            "final scores are on the other units, so adapting to the live scores could not raise them."
        )
    return Passage("", [paragraph, *map(_corpus_line, editions)])


def _ranked_runs(tables: list[Standings]) -> str:
    by_round = {table.round: _ranked_run(table) for table in tables}
    if len(set(by_round.values())) == 1:
        return f"Each team's {_ranked_run(tables[0])}."
    return " ".join(f"In the {round.name} round, each team's {run}." for round, run in by_round.items())


def _ranked_run(table: Standings) -> str:
    if table.is_optimistic:
        return "best run was ranked, which is optimistic"
    if table.round.counts == Counts.BEST:
        return "chosen run was ranked, or else its best on the live share"
    return f"{table.round.counts} run was ranked"


def _corpus_line(edition: Edition) -> str:
    signature = edition.signature.replace("|", " | ")  # The spaces let a line break within it.
    direction = " (lower is better)" if edition.ranking.lower_is_better else ""
    data = "" if edition.split == Split.TEST else f" ({edition.split} data)"
    return (
        f"{edition.corpus.full_title}{data} is ranked by {edition.ranking.label}{direction}, "
        f"with {labels.units(edition)} resampled. Signature: {signature}."
    )


def systems(viewer: Viewer, teams: list[Team]) -> list[Passage]:
    """Each team's description, declarations and public answers. While names are hidden, these would reveal them."""
    if not viewer.shows_names():
        return []
    runs = participation.listed_runs(viewer.bakeoff) & participation.official_runs(viewer.bakeoff)
    declarations = _declarations(runs, teams, names_rounds=len(viewer.bakeoff.official_rounds) > 1)
    answers = reporting.paragraphs(viewer, runs)
    return [_system(team, declarations[team.pk], answers.get(team.pk, [])) for team in teams]


def _declarations(runs: RunQuerySet, teams: list[Team], names_rounds: bool) -> dict[int, Declarations]:
    by_team: dict[int, Declarations] = {team.pk: {} for team in teams}
    for run in runs.select_related("entry__corpus").order_by("entry", "label"):
        if run.declaration or run.entry.needs_declaration:
            text = run.declaration or "None declared."
            run_names = by_team[run.entry.team_id].setdefault(text, [])
            round = f", {run.round} round" if names_rounds else ""
            run_names.append(
                f"{run.entry.corpus.full_title}, {run.entry.track} track{round}, run {run.label}"
            )
    return by_team


def _system(team: Team, declarations: Declarations, answers: list[str]) -> Passage:
    paragraphs: list[Paragraph] = [Written(team.description or "No description was given.")]
    for text, run_names in declarations.items():
        paragraphs.append(f"External resources ({'; '.join(run_names)}): {text}")
    return Passage(team.name, [*paragraphs, *answers])
