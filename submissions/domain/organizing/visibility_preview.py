"""What the public and the teams can see, found by asking the visibility rules at each date of the schedule."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.contrib.auth.models import AnonymousUser

from submissions.domain.datasets import downloads
from submissions.domain.rules import schedule, shapes
from submissions.domain.rules.visibility import Viewer, standings_time
from submissions.models import Bakeoff, Corpus, Entry, Role, Round, Run, Split, Team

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


Section = tuple[str, list[AccessRow]]  # A heading and its rows.


class _EligibleTeam(Viewer):
    """A team that is approved, has entered every corpus and has accepted every licence."""

    def why_no_data(self, corpus: Corpus) -> None:
        return None


class _Enquiry:
    """Puts questions to a visitor and to a team, now and at each later time of the bakeoff."""

    def __init__(self, viewer: Viewer) -> None:
        self.bakeoff = copy(viewer.bakeoff)
        self.bakeoff.is_published = True  # For a draft, the question is what publishing would show.
        team = Team(pk=IMAGINED_TEAM, bakeoff=self.bakeoff)
        moments = [viewer.now, *(time for time in schedule.all_times(self.bakeoff) if time > viewer.now)]
        self.visitor = [Viewer(self.bakeoff, AnonymousUser(), moment) for moment in moments]
        self.team = [_EligibleTeam.of_team(team, moment) for moment in moments]

    def answer(self, questions: dict[str, Question]) -> list[AccessRow]:
        return [
            AccessRow(what, public=_access(question, self.visitor), teams=_access(question, self.team))
            for what, question in questions.items()
        ]

    def by_corpus(self, corpora: list[Corpus], ask: Callable[[Corpus], dict[str, Question]]) -> list[Section]:
        """One section for each group of corpora that are treated alike."""
        titles_by_answers: dict[tuple[AccessRow, ...], list[str]] = {}
        for corpus in corpora:
            answers = tuple(self.answer(ask(corpus)))
            titles_by_answers.setdefault(answers, []).append(corpus.full_title if corpus.pk else "")
        return [("; ".join(titles), list(answers)) for answers, titles in titles_by_answers.items()]


def sections(viewer: Viewer) -> list[Section]:
    """Under a heading for the bakeoff, and one for each group of corpora that are treated alike."""
    enquiry = _Enquiry(viewer)
    with_data = [corpus for corpus in viewer.corpora if corpus.edition(Split.TEST)]
    about_bakeoff = enquiry.answer(_about_bakeoff(enquiry.bakeoff))
    return [("The bakeoff", about_bakeoff), *enquiry.by_corpus(with_data, _about_corpus)]


def of_rounds(viewer: Viewer) -> dict[Round, list[Section]]:
    enquiry = _Enquiry(viewer)
    return {
        round: enquiry.by_corpus(_corpora_of(viewer, round), partial(_about_round, round))
        for round in viewer.bakeoff.rounds
    }


def without_table(viewer: Viewer) -> list[Round]:
    """The rounds whose table is never public, whatever time they give for it."""
    return [
        round
        for round in viewer.bakeoff.rounds
        if not any(standings_time(corpus, round) for corpus in _corpora_of(viewer, round))
    ]


def _corpora_of(viewer: Viewer, round: Round) -> list[Corpus]:
    """A round that has no data yet is asked about a corpus as it would be added."""
    imagined = Corpus(bakeoff=viewer.bakeoff)
    imagined.withhold_development = shapes.withholds_development(viewer.bakeoff.rounds, imagined)
    corpora = list(filter(round.covers, viewer.corpora))
    return [corpus for corpus in corpora if corpus.edition(round.data)] or corpora or [imagined]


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
        **{what: question for round in bakeoff.rounds for what, question in _about_scores(round).items()},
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
        questions |= _about_tables(round, corpus)
    return questions


def _about_round(round: Round, corpus: Corpus) -> dict[str, Question]:
    may_download = partial(Viewer.may_download, corpus=corpus, split=round.data)
    return {
        f"The {round.data} input": partial(may_download, role=Role.INPUT),
        **_about_scores(round),
        **_about_tables(round, corpus),
        f"The {round.data} truth": partial(may_download, role=Role.TRUTH),
    }


def _about_scores(round: Round) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    if round.live_share:
        questions[f"A team's own {round.name} scores on the live share"] = partial(
            Viewer.may_see_live_scores, round=round
        )
    questions[f"A team's own {round.name} scores"] = partial(Viewer.may_see_team_scores, round=round)
    return questions


def _about_tables(round: Round, corpus: Corpus) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    if round.live_share:
        questions[f"The live {round.name} tables"] = partial(
            Viewer.may_see_live_table, corpus=corpus, round=round
        )
    questions[f"The {round.name} tables"] = partial(Viewer.may_see_standings, corpus=corpus, round=round)
    return questions
