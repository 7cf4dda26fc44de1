"""The steps that turn a round's runs into the lines of a table: which are listed, ranked and flagged."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence

from scoring.stats import overlap
from scoring.stats.overlap import Interval
from submissions.domain.common.ordering import natural
from submissions.domain.results import significance
from submissions.domain.results.lineup.lines import Line, Lineup
from submissions.domain.results.lineup.round_runs import Listed, RoundRuns
from submissions.domain.results.live import activity
from submissions.domain.results.significance import Verdicts
from submissions.models import Edition, Round

Placed = tuple[Listed, Line]


class Ranker:
    """It keeps the runs and their paired tests, so that ranking again after a new score takes little."""

    def __init__(
        self,
        edition: Edition,
        tracks: Sequence[str],
        round: Round,
        shows_names: bool,
        earlier: "Ranker | None",
    ) -> None:
        """It takes over the paired tests of the `earlier` one. No ruling changes them."""
        self.lock = threading.Lock()  # For a caller that shares it between threads.
        self.runs = RoundRuns(edition, tracks, round, shows_names)
        self._edition = edition
        self._judge: significance.Judge = significance.Judge(edition, earlier._judge if earlier else None)
        extra_scores = edition.extra_scores.values_list("row__run", "metrics")
        self._extra_figures: dict[int, dict[str, float | None]] = dict(extra_scores)

    def line_up(self, *, primary_only: bool, post: RoundRuns | None) -> Lineup:
        self.runs.catch_up()
        entries = self.runs.entries.values()
        listed = self.runs.in_order(primary_only=primary_only)
        ranked = _ranked(listed)
        verdicts = self._judge.verdicts([item.run for item in ranked])
        placed = list(self._placed(listed, ranked, verdicts))
        if post:
            placed = self._with_post_runs(placed, ranked, post, verdicts.level)

        lines: list[Line] = []
        figures = []
        for item, line in placed:
            lines.append(line)
            figures.append(item.run.metrics)
            if (
                not primary_only
                and line.number in self._extra_figures
                and item.run.round == self.runs.round.slug
            ):
                lines.append(Line(line.number, is_extra=True))
                figures.append(self._extra_figures[line.number])

        keys = [metric.key for metric in self._edition.metrics]
        every_run = (item for entry in entries for item in entry.listed)
        return Lineup(
            lines=list(map(tuple, lines)),
            ranked=[place for place, line in enumerate(lines) if line.rank],
            excluded=[item.run.pk for item in listed if item.contends and item.is_excluded],
            verdicts=verdicts,
            runs=len(listed),
            post_runs=len(placed) - len(listed),
            unscored=sum(entry.unscored for entry in entries),
            has_other_runs=any(not (item.is_primary or item.run.is_disqualified) for item in every_run),
            barred=sorted({entry.barred_name for entry in entries if entry.barred_name}, key=natural),
            metric_keys={key for key in keys if any(row.get(key) is not None for row in figures)},
            teams_with_notices={item.run.entry.team.pk for item, _ in placed if item.run.notices},
            teams_with_several=set() if primary_only else self._teams_with_several(),
            timeline=self._timeline(ranked),
        )

    def _teams_with_several(self) -> set[str]:
        several = (entry.listed for entry in self.runs.entries.values() if len(entry.listed) > 1)
        return {self.runs.name_of(listed[0].run.entry.team) for listed in several}

    def _placed(self, listed: list[Listed], ranked: list[Listed], verdicts: Verdicts) -> Iterator[Placed]:
        """Runs with equal scores share a rank."""
        eligible = [item.bounds for item in listed if not (item.run.is_disqualified or item.is_excluded)]
        overlaps = overlap_flags(eligible) + [(False, False)] * (len(listed) - len(eligible))
        separations = verdicts.separation_flags(sum(item.run.value == ranked[0].run.value for item in ranked))
        is_live = self._edition.is_live
        below_a_line = set(verdicts.below_a_line)
        rank_of_score: dict[float | None, int] = {}
        position = 0  # In the verdicts.
        for item, (overlaps_previous, overlaps_leader) in zip(listed, overlaps, strict=True):
            is_ranked = item.contends and not item.is_excluded
            line = Line(
                item.run.pk,
                primary=item.is_primary,
                rank=rank_of_score.setdefault(item.run.value, position + 1) if is_ranked else None,
                rank_range=verdicts.ranges[position] if is_ranked else None,
                below_a_line=is_ranked and position in below_a_line,
                overlaps_previous=overlaps_previous,
                overlaps_leader=overlaps_leader,
                not_separated_from_above=is_ranked and separations[position][0],
                not_separated_from_best=is_ranked and separations[position][1],
                team_runs=item.totals.runs if is_live else None,
                last_upload=item.totals.last_upload if is_live else None,
            )
            position += is_ranked
            yield item, line

    def _with_post_runs(
        self, official: list[Placed], ranked: list[Listed], post: RoundRuns, level: float
    ) -> list[Placed]:
        """Insert each team's best post run after the official runs that beat or equal it. No official line changes."""
        post.catch_up()
        primaries = post.in_order(primary_only=True)
        post_runs = _ranked(primaries)
        places = significance.would_be_places(
            self._edition, [item.run for item in ranked], [item.run for item in post_runs], level
        )
        waiting = deque(zip(post_runs, places, strict=True))
        has_top = official and not (official[0][0].run.is_disqualified or official[0][0].is_excluded)
        top_bounds = official[0][0].bounds if has_top else []
        merged: list[Placed] = []

        def insert_next() -> None:
            item, place = waiting.popleft()
            line = Line(
                item.run.pk,
                would_rank=place.rank_range,
                overlaps_previous=bool(merged) and overlap.overlap(item.bounds, merged[-1][0].bounds),
                overlaps_leader=overlap.overlap(item.bounds, top_bounds),
                not_separated_from_above=place.not_separated_from_above,
                not_separated_from_best=place.not_separated_from_best,
            )
            merged.append((item, line))

        for item, line in official:
            while waiting and _stands_above(waiting[0][0], item):
                insert_next()
            merged.append((item, line))
        while waiting:
            insert_next()
        unrated = [item for item in primaries if self._edition.ranking.is_rating and not item.contends]
        return merged + [(item, Line(item.run.pk)) for item in unrated]

    def _timeline(self, ranked: list[Listed]) -> activity.Timeline | None:
        entries = [item.run.entry for item in ranked]
        histories = [
            (self.runs.name_of(entry.team), self.runs.entries[entry.pk].history) for entry in entries
        ]
        return activity.timeline([(name, history) for name, history in histories if history], self._edition)


def overlap_flags(bounds: Sequence[list[Interval]]) -> list[tuple[bool, bool]]:
    """For each row: whether its interval overlaps that of the row above, and that of the first row."""
    flags = [
        (overlap.overlap(of_row, above), overlap.overlap(of_row, bounds[0]))
        for of_row, above in zip(bounds[1:], bounds, strict=False)
    ]
    return [(False, False), *flags] if bounds else []


def _ranked(listed: list[Listed]) -> list[Listed]:
    return [item for item in listed if item.contends and not item.is_excluded]


def _stands_above(post: Listed, official: Listed) -> bool:
    if official.run.is_disqualified or official.is_excluded or official.run.value is None:
        return True
    return (post.run.value or 0) > official.run.value
