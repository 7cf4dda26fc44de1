"""What a team's actions rely on. Each is refused if a teammate or an organizer has changed that since."""

from collections.abc import Iterable

from django.utils.translation import gettext

from submissions.domain.results.team_runs import EntryHistory
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Round, Run
from submissions.web.forms.stale import Fact


def earlier_use(member: Viewer, corpus: Corpus) -> Fact:
    agreement = member.agreements.get(corpus.pk)
    use = agreement.earlier_use if agreement else ""
    if use:
        news = gettext("Your team has declared earlier use: “%(use)s”.") % {"use": use}
    else:
        news = gettext("Your team has taken its declaration back.")
    return Fact(("earlier use", use), news)


def primary_run(history: EntryHistory, round: Round) -> Fact:
    primary = history.primary(round)
    if primary is None:
        return Fact(("primary", round.slug, None), gettext("The entry has no primary run now."))
    news = gettext("The primary run is now run %(label)s.") % {"label": primary.run.label}
    return Fact(("primary", round.slug, _identity(primary.run)), news)


def all_runs(history: EntryHistory) -> Fact:
    runs = sorted(_identity(team_run.run) for team_run in history.items)
    return Fact(("runs", runs), gettext("The entry's runs have changed."))


def place(run: Run) -> Fact:
    news = gettext("The run is now in %(entry)s.") % {"entry": run.entry.title}
    return Fact(("place", run.entry.track), news)


def others_runs(sender: Viewer, runs: Iterable[Run]) -> list[Fact]:
    """An upload may replace someone else's run only if that was there when the sender opened the page."""
    news = gettext("Someone else has sent a run %(label)s, which yours would replace.")
    return [
        Fact(("run", _identity(run)), news % {"label": run.label})
        for run in runs
        if run.uploaded_by_id != sender.account.pk
    ]


def replaceable_runs(sender: Viewer, histories: Iterable[EntryHistory]) -> list[Fact]:
    live = [team_run.run for history in histories for team_run in history.items if team_run.is_live]
    return others_runs(sender, live)


def of_runs(history: EntryHistory) -> list[Fact]:
    """What the buttons beside an entry's runs rely on."""
    primaries = [primary_run(history, round) for round in history.entry.corpus.rounds if round.lets_choose]
    return [*primaries, *(place(team_run.run) for team_run in history.items[:1])]


def last_member(member_count: int) -> Fact:
    return Fact(("last member", member_count == 1), gettext("The team's members have changed."))


def _identity(run: Run) -> str:
    return f"{run.round} {run.label} {run.received_at} {run.sha256}"
