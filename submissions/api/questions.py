"""The organizers' own questions, and the teams' answers."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel

from scoring import Refusal
from submissions import models
from submissions.api import access, answer_input, entries
from submissions.api.access import BAKEOFF, PUBLIC
from submissions.api.common import BINARY, Page, Paging, page
from submissions.api.errors import answers as responses
from submissions.domain.organizing.questions import SETTINGS
from submissions.domain.questions import answering, lacking, showing, subjects
from submissions.domain.rules.visibility import Viewer
from submissions.models import Asked, Entry, Run, Team
from submissions.web import files, lookup, pages
from submissions.web.questions.team import attachment

router = Router()
TEAM_ANSWERS = f"{BAKEOFF}/team/answers"
RUN_ANSWERS = f"{BAKEOFF}/runs/{{int:number}}/answers"


class Question(BaseModel):
    key: str
    text: str
    hint: str
    asked: Asked
    kind: models.Question.Kind
    choices: list[str]
    required: bool
    visibility: models.Question.Visibility
    heading: str


class PublicAnswer(BaseModel):
    question: str  # Its key.
    value: str  # For a file, its name.
    file: int | None  # The number in the address of its file.


class GivenAnswer(PublicAnswer):
    team: int  # Its site number.
    entry: str | None  # Both this and `run` are None for an answer about the team.
    run: int | None
    is_public: bool
    given_at: datetime


class MissingAnswers(BaseModel):
    entry: str | None
    run: int | None
    questions: list[str]


@router.get(f"{BAKEOFF}/questions", response=responses(Page[Question]), **PUBLIC)
def list_questions(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """What the organizers ask at registration, of each entry and with each run."""
    bakeoff = lookup.viewer(request, slug).bakeoff
    return page(bakeoff.questions.all(), paging, lambda question: pages.values(question, ["key", *SETTINGS]))


@router.get(TEAM_ANSWERS, response=responses(Page[GivenAnswer]))
def list_answers(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Your team's, about itself, its entries and its runs."""
    viewer, team = access.member(request, slug)
    return _listed(subjects.all_answers(viewer.bakeoff).filter(team=team), paging)


@router.get(f"{TEAM_ANSWERS}/missing", response=responses(Page[MissingAnswers]))
def list_missing_answers(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Required questions that your team has not answered, as when they were added later."""
    _, team = access.member(request, slug)
    return page(lacking.of_team(team), paging, _missing)


@router.post(TEAM_ANSWERS, response=responses(list[GivenAnswer]))
def answer_for_the_team(request: HttpRequest, slug: str) -> Any:
    """Send a form with a field or a file `answer-KEY` for each answer to change. An empty one takes it back."""
    viewer, team = access.member(request, slug)
    return _change(request, viewer, team)


@router.post(f"{entries.ENTRY}/answers", response=responses(list[GivenAnswer]))
def answer_for_an_entry(request: HttpRequest, slug: str, task: str, corpus: str, track: str) -> Any:
    """As for the team."""
    viewer, _ = access.member(request, slug)
    return _change(request, viewer, lookup.team_entry(viewer, task, corpus, track))


@router.post(RUN_ANSWERS, response=responses(list[GivenAnswer]))
def answer_for_a_run(request: HttpRequest, slug: str, number: int) -> Any:
    """As for the team. Once the run can no longer be changed, only answers that it lacks are taken."""
    viewer = lookup.viewer(request, slug)
    return _change(request, viewer, lookup.owned_run(viewer, number))


@router.get(RUN_ANSWERS, response=responses(list[PublicAnswer]), **PUBLIC)
def list_public_answers(request: HttpRequest, slug: str, number: int) -> Any:
    """What the run's page shows: the public answers about its team, its entry and itself."""
    viewer = lookup.viewer(request, slug)
    return list(map(_public, showing.with_run(viewer, lookup.listed_run(viewer, str(number)))))


@router.get(
    f"{BAKEOFF}/answers/{{int:number}}/file",
    response=responses(None),
    openapi_extra=BINARY,
    auth=PUBLIC["auth"],
)
def download_answer(request: HttpRequest, slug: str, number: int) -> Any:
    """A public one needs no token."""
    return attachment(lookup.viewer(request, slug), number)


@router.get(f"{BAKEOFF}/organize/answers", response=responses(Page[GivenAnswer]))
def list_all_answers(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """For organizers."""
    return _listed(subjects.all_answers(lookup.organizer(request, slug).bakeoff), paging)


@router.get(f"{BAKEOFF}/organize/answers/sheets", response=responses(None), openapi_extra=BINARY)
def download_sheets(request: HttpRequest, slug: str) -> Any:
    """For organizers: a zip of all answers as CSV, with their files."""
    return files.answers_attachment(lookup.organizer(request, slug))


def _change(request: HttpRequest, member: Viewer, subject: Team | Entry | Run) -> list[GivenAnswer]:
    drafts = answer_input.from_form(request, member, subjects.asked_of(subject))
    if not drafts:
        raise Refusal("Send a form with a field or a file named answer-KEY.")
    answering.change(member, subject, drafts)
    return list(map(_given, subjects.answers_about(subject).values()))


def _listed(answers: QuerySet[models.Answer], paging: Paging) -> dict[str, Any]:
    return page(answers.select_related("team", "entry__corpus").order_by("pk"), paging, _given)


def _public(answer: models.Answer) -> PublicAnswer:
    return PublicAnswer(question=answer.question.key, value=answer.value, file=answer.file_id and answer.pk)


def _given(answer: models.Answer) -> GivenAnswer:
    return GivenAnswer(
        **dict(_public(answer)),
        team=answer.team.number,
        entry=entries.address(answer.entry) if answer.entry else None,
        run=answer.run_id,
        is_public=answer.is_public,
        given_at=answer.given_at,
    )


def _missing(gap: lacking.Gap) -> MissingAnswers:
    subject, questions = gap
    return MissingAnswers(
        entry=entries.address(subject) if isinstance(subject, Entry) else None,
        run=subject.pk if isinstance(subject, Run) else None,
        questions=[question.key for question in questions],
    )
