"""The report's paragraphs, as plain text."""

from scoring.stats.bootstrap import RESAMPLES
from scoring.stats.ranks import ALPHA, FEW_UNITS
from submissions.domain.results.standings import Standings
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Team


def methods(tables: list[Standings]) -> list[str]:
    """The paragraph, and then a line for each corpus."""
    editions = list(dict.fromkeys(table.edition for table in tables))
    paragraph = (
        f"Each run was scored by Bakeoff. The 95% interval of the ranking metric is a percentile interval from "
        f"{RESAMPLES:,} bootstrap resamples of the test set, which all runs share. It covers the choice of test text, "
        "not the randomness of training. Each team's primary run was ranked. Each pair of ranked runs got a two-sided "
        "paired test, from the bootstrap standard error of its difference. Intervals and tests use Student's t on the "
        f"effective number of resampled units. Holm's correction at {ALPHA} was applied over all pairs of a table, and "
        f"runs that differ in {FEW_UNITS} units or fewer were not separated. A rank range goes from one plus the runs "
        "that are significantly better to the number of runs less those that are significantly worse. Runs that are "
        "not separated are not thereby equal."
    )
    if any(edition.corpus.task_class.margins for edition in editions):
        paragraph += (
            " Cr and Cp are the margins of the 2006 SIGHAN bakeoff, two binomial standard errors of recall and "
            "precision, and two runs overlap when both margins do. They treat items as independent, so they are too "
            "narrow, and they do not decide the ranks."
        )
    return [
        paragraph,
        *(
            f"{own.corpus.full_title} is ranked by {own.ranking.label}, with {own.units:,} {own.unit}s resampled. "
            f"Signature: {own.signature.replace('|', ' | ')}."
            for own in editions
        ),
    ]


def systems(viewer: Viewer, teams: list[Team]) -> list[tuple[str, list[str]]]:
    """Each team's description and declarations. They would give away the names behind site numbers."""
    if not viewer.shows_names():
        return []
    declared: dict[int, dict[str, list[str]]] = {team.pk: {} for team in teams}
    runs = participation.listed_runs(viewer.bakeoff) & participation.official_runs(viewer.bakeoff)
    for run in runs.select_related("entry__corpus").order_by("entry", "label"):
        if run.declaration or run.entry.needs_declaration:
            own = declared[run.entry.team_id].setdefault(run.declaration or "None declared.", [])
            own.append(f"{run.entry.corpus} {run.entry.track} {run.label}")
    return [
        (
            team.name,
            [
                *filter(str.strip, (team.description or "No description was given.").split("\n\n")),
                *(
                    f"External resources of {', '.join(own)}: {text}"
                    for text, own in declared[team.pk].items()
                ),
            ],
        )
        for team in teams
    ]
