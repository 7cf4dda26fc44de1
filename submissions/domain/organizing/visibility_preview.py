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
from submissions.models import Bakeoff, Corpus, Entry, Run, Split, Team

Question = Callable[[Viewer], bool]

# Ids that no real team has.
IMAGINED_TEAM = 0
ANOTHER_TEAM = -1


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


class _EligibleTeam(Viewer):
    """A team that is approved, has entered every corpus and has accepted every licence."""

    def why_no_data(self, corpus: Corpus) -> None:
        return None


def sections(viewer: Viewer) -> list[tuple[str, list[AccessRow]]]:
    """Under a heading for the bakeoff, and one for each group of corpora that are treated alike."""
    bakeoff = copy(viewer.bakeoff)
    bakeoff.is_published = True  # For a draft, the question is what publishing would show.
    team = Team(pk=IMAGINED_TEAM, bakeoff=bakeoff)
    future_dates = [date.at for date in schedule.milestones(bakeoff, viewer.now) if not date.is_past]
    moments = [viewer.now, *future_dates]
    visitor_over_time = [Viewer(bakeoff, AnonymousUser(), moment) for moment in moments]
    team_over_time = [_EligibleTeam.of_team(team, moment) for moment in moments]

    def answer(questions: dict[str, Question]) -> list[AccessRow]:
        return [
            AccessRow(
                what, public=_access(question, visitor_over_time), teams=_access(question, team_over_time)
            )
            for what, question in questions.items()
        ]

    titles_by_answers: dict[tuple[AccessRow, ...], list[str]] = {}
    for corpus in viewer.corpora:
        if corpus.edition(Split.TEST):
            answers = tuple(answer(_about_corpus(corpus)))
            titles_by_answers.setdefault(answers, []).append(corpus.full_title)
    corpus_sections = [("; ".join(titles), list(answers)) for answers, titles in titles_by_answers.items()]
    return [("The bakeoff", answer(_about_bakeoff(bakeoff))), *corpus_sections]


def _access(question: Question, viewer_over_time: list[Viewer]) -> Access:
    today, *later = viewer_over_time
    if question(today):
        return Access(is_open=True, opens_at=None)
    opens_at = next((viewer.now for viewer in later if question(viewer)), None)
    return Access(is_open=False, opens_at=opens_at)


def _about_bakeoff(bakeoff: Bakeoff) -> dict[str, Question]:
    return {
        "Rules, schedule, pages and announcements": Viewer.may_see_bakeoff,
        "A team's own run files": partial(Viewer.may_see_runs_of, team_id=IMAGINED_TEAM),
        "Another team's run files": partial(Viewer.may_see_runs_of, team_id=ANOTHER_TEAM),
        **{
            f"A team's own {round.name} scores": partial(Viewer.may_see_team_scores, round=round)
            for round in bakeoff.rounds
        },
        "Other teams' names, system descriptions and public answers about them": lambda viewer: (
            viewer.may_see_teams() and viewer.shows_names()
        ),
    }


def _about_corpus(corpus: Corpus) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    for split, role, title in downloads.OFFERED:
        edition = corpus.edition(split)
        if edition and edition.file(role):
            goes_with = downloads.released_with(corpus, split, role)
            questions[title] = partial(Viewer.may_download, corpus=corpus, split=split, role=goes_with)
    if corpus.extra_files.exists():
        questions[downloads.EXTRA_FILES] = partial(Viewer.may_download_extra_files, corpus=corpus)
    may_see_statistics = partial(Viewer.may_see_statistics, corpus=corpus, split=Split.TEST)
    questions["Test statistics, baseline and topline"] = may_see_statistics
    for round in corpus.rounds:
        run = Run(entry=Entry(team_id=IMAGINED_TEAM, corpus=corpus), round=round.slug)
        errors_title = f"A team's own {round.name} runs, sentence by sentence against the truth"
        questions[errors_title] = partial(Viewer.may_see_errors, run=run)
        questions[f"The {round.name} tables"] = partial(Viewer.may_see_standings, corpus=corpus, round=round)
        if round.live_share:
            questions[f"The live {round.name} tables"] = partial(
                Viewer.may_see_live_table, corpus=corpus, round=round
            )
    return questions
