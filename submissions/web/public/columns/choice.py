"""Which columns a reader gets: the main ones, all, or those of the 2006 bakeoff's tables."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial

from submissions.domain.results.standings import Standings
from submissions.web.public.columns import of_figures, of_runs
from submissions.web.public.columns.column import StandingsColumn

# By the names that an address sorts by. Only the columns that are shown are made.
Makers = dict[str, Callable[[], StandingsColumn]]


class View(StrEnum):
    MAIN = ""
    ALL = "all"
    SIGHAN_2006 = "sighan2006"

    @classmethod
    def _missing_(cls, value: object) -> "View":
        return cls.MAIN


def every_column(standings: Standings, view: View, is_by_score: bool) -> Makers:
    ranking = standings.edition.ranking
    makers: Makers = {
        "rank": of_runs.place,
        "rank_range": of_runs.rank_range,
        "team": partial(of_runs.team, standings, names_run=view == View.MAIN),
        ranking.key: partial(of_figures.metric, ranking, "figure ranking"),
        "interval": partial(of_figures.interval, ranking),
        "not_separated": partial(of_runs.not_separated, is_by_score),
        "overlaps": partial(of_runs.overlaps, is_by_score),
        "run": of_runs.run,
    }
    if standings.filters.all_tracks:
        makers["track"] = of_runs.track
    if standings.is_live:
        makers |= {"team_runs": of_runs.team_runs, "last_upload": of_runs.last_upload}
    for question in standings.questions:
        makers[f"answer:{question.key}"] = partial(of_runs.answer, question)
    for metric in standings.defined(of_corpus=False):
        if metric != ranking:
            makers[metric.key] = partial(of_figures.metric, metric)
    if any(row.of_topline for row in standings.references):
        makers["of_topline"] = partial(of_figures.of_topline, ranking)
    if any(row.of_gap for row in standings.references):
        makers["of_gap"] = of_figures.of_gap
    return makers


def names_in(view: View, standings: Standings, makers: Makers) -> list[str]:
    """From left to right."""
    if view == View.ALL:
        return [
            name for name in makers if name != "overlaps"
        ]  # Beside the paired test's flags, they mislead.
    if view == View.SIGHAN_2006:
        figures = [metric.key for metric in standings.metrics_of_2006]
        if not standings.edition.margins:  # The intervals then decide what overlaps.
            figures.insert(1, "interval")
        names = ["rank", "team", "track", "run", *figures, "overlaps"]
    else:
        ranking, *others = (metric.key for metric in standings.main_metrics)
        answers = [f"answer:{question.key}" for question in standings.questions]
        names = ["rank", "rank_range", "team", ranking, "interval", "not_separated"]
        names += ["team_runs", "last_upload", *answers, *others]
    return [name for name in names if name in makers]
