"""What the public and the teams can see, found by asking the visibility rules at each date of the schedule."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.contrib.auth.models import AnonymousUser

from submissions.domain.datasets import downloads
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Entry, Round, Run, Split, Team

Question = Callable[[Viewer], bool]


@dataclass(frozen=True)
class Access:
    is_open: bool
    opens_at: datetime | None  # None if it is open, or never will be.


@dataclass(frozen=True)
class AccessRow:
    what: str
    public: Access
    teams: Access

    @property
    def both(self) -> tuple[Access, Access]:
        return self.teams, self.public


class _AnyTeam(Viewer):
    """A team that is approved, has entered every corpus and has accepted every licence."""

    def why_no_data(self, corpus: Corpus) -> None:
        return None


def sections(viewer: Viewer) -> list[tuple[str, list[AccessRow]]]:
    """Under a heading for the bakeoff, and one for each group of corpora that are treated alike."""
    bakeoff, now = copy(viewer.bakeoff), viewer.now
    bakeoff.is_published = True  # For a draft, the question is what publishing would show.
    team = Team(pk=0, bakeoff=bakeoff)
    moments = [now, *(date.at for date in schedule.milestones(bakeoff, now) if not date.is_past)]
    public = [Viewer(bakeoff, AnonymousUser(), moment) for moment in moments]
    teams = [_AnyTeam.of_team(team, moment) for moment in moments]

    def answers(questions: dict[str, Question]) -> list[AccessRow]:
        return [AccessRow(what, _access(ask, public), _access(ask, teams)) for what, ask in questions.items()]

    alike: dict[tuple[AccessRow, ...], list[str]] = {}
    for corpus in viewer.corpora:
        if corpus.edition(Split.TEST):
            alike.setdefault(tuple(answers(_about_corpus(corpus))), []).append(corpus.full_title)
    groups = [("; ".join(titles), list(own)) for own, titles in alike.items()]
    return [("The bakeoff", answers(_about_bakeoff(team))), *groups]


def _access(ask: Question, viewers: list[Viewer]) -> Access:
    first = next((viewer for viewer in viewers if ask(viewer)), None)
    return Access(first is viewers[0], first.now if first and first is not viewers[0] else None)


def _about_bakeoff(team: Team) -> dict[str, Question]:
    own, other = (Run(entry=Entry(team_id=team_id)) for team_id in (team.pk, -1))
    return {
        "Rules, schedule, pages and announcements": Viewer.may_see_bakeoff,
        "A team's own run files": lambda viewer: viewer.may_see_run(own),
        "Another team's run files": lambda viewer: viewer.may_see_run(other),
        "A team's own practice scores": lambda viewer: viewer.may_see_team_scores(Split.DEVELOPMENT),
        "A team's own evaluation scores": lambda viewer: viewer.may_see_team_scores(Split.TEST),
        "Other teams' names and system descriptions": lambda v: v.may_see_teams() and v.shows_names(),
    }


def _about_corpus(corpus: Corpus) -> dict[str, Question]:
    questions: dict[str, Question] = {
        title: partial(Viewer.may_download, corpus=corpus, split=split, role=role)
        for split, role, title in downloads.OFFERED
        if (edition := corpus.edition(split)) and edition.file(role)
    }
    questions["Test statistics, baseline and topline"] = lambda v: v.may_see_statistics(corpus, Round.POST)
    for round in Round:
        if corpus.edition(round.data_split):
            own = Run(entry=Entry(team_id=0, corpus=corpus), round=round)
            questions[f"A team's own {round} runs, sentence by sentence against the truth"] = partial(
                Viewer.may_see_errors, run=own
            )
            questions[f"The {round} tables"] = partial(Viewer.may_see_standings, corpus=corpus, round=round)
    return questions
