"""Which run a row of ratings means, by its team and id, and its track and round where those are needed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scoring import File, Refusal
from scoring.refusal import quote
from submissions.domain.ratings.run_keys import RunKeys
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams.registration import name_key
from submissions.models import Corpus, Run, Split

NARROWING_COLUMNS = ("track", "round")


@dataclass(frozen=True)
class NamedRun:
    """A run on the test data. A manifest's may not be on the site yet."""

    key: str
    team: str
    label: str
    track: str
    round: str
    is_official: bool
    read: Callable[[], File]
    other_team_name: str = ""  # Its site number while names are shown, and its name while they are not.

    @property
    def places(self) -> set[tuple[str, ...]]:
        """No two live runs share one."""
        teams = filter(None, (self.team, self.other_team_name))
        return {(name_key(team), self.track, self.round, self.label) for team in teams}


def on_site(organizer: Viewer, corpus: Corpus, keys: RunKeys) -> list[NamedRun]:
    """All that a table lists."""
    runs = (
        Run.objects.live().on(Split.TEST).filter(entry__corpus=corpus, pk__lte=max(keys.by_number, default=0))
    )
    named = []
    for run in runs.select_related("entry__team").order_by("pk"):
        team = run.entry.team
        shown_name = organizer.name_of(team)
        named.append(
            NamedRun(
                key=keys.by_number[run.pk],
                team=shown_name,
                label=run.label,
                track=run.entry.track,
                round=run.round,
                is_official=organizer.round_of(run).is_official,
                read=run.read,
                other_team_name=team.site_name if shown_name == team.name else team.name,
            )
        )
    return named


class Finder:
    def __init__(self, runs: Sequence[NamedRun]) -> None:
        by_name = defaultdict(list)
        by_other_name = defaultdict(list)
        for run in runs:
            by_name[name_key(run.team)].append(run)
            if run.other_team_name:
                by_other_name[name_key(run.other_team_name)].append(run)
        self._by_team = {**by_other_name, **by_name}

    def find(self, team: str, label: str, track: str = "", round: str = "") -> NamedRun:
        fitting = self.fitting(team, label, track, round)
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            columns = [name for name in NARROWING_COLUMNS if len({getattr(run, name) for run in fitting}) > 1]
            raise Refusal(
                f"The team {quote(team, 80)} has {len(fitting)} runs with the id {quote(label)}. "
                f"Say which is meant in a column {' and a column '.join(columns)}."
            )
        of_team = self._of_team(team)
        if not of_team:
            raise Refusal(f"No team called {quote(team, 80)} has a run on this test set.")
        place = "".join(
            f", {name} {quote(value)}" for name, value in (("track", track), ("round", round)) if value
        )
        known = "; ".join(f"{run.label} ({run.track}, {run.round})" for run in of_team[:10])
        raise Refusal(f"The team {quote(team, 80)} has no run {quote(label)}{place}. It has: {known}.")

    def fitting(self, team: str, label: str, track: str = "", round: str = "") -> list[NamedRun]:
        """Without a round, an official run goes first, so that no post run makes an earlier table unclear."""
        runs = [
            run
            for run in self._of_team(team)
            if run.label == label.casefold()
            and track.casefold() in ("", run.track.casefold())
            and round.casefold() in ("", run.round.casefold())
        ]
        return [run for run in runs if run.is_official] or runs

    def _of_team(self, team: str) -> list[NamedRun]:
        # The downloaded table has an apostrophe before a name that a spreadsheet would take for a formula.
        return self._by_team.get(name_key(team)) or self._by_team.get(name_key(team.removeprefix("'")), [])
