"""Submitting and checking one run, and what a team can do with its runs."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import BaseModel, Field

import scoring
from submissions import models
from submissions.api import access, answer_input, entries
from submissions.api.access import BAKEOFF
from submissions.api.common import BINARY, Page, Paging, Prose, RoundName, RunId, SingleLine, page, read_files
from submissions.api.errors import answers
from submissions.domain.results import team_runs
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import free_check, intake, team_actions
from submissions.exchange import run_files
from submissions.models import Asked
from submissions.web import files, lookup, pages

router = Router()
RUN = f"{BAKEOFF}/runs/{{int:number}}"


class Score(BaseModel):
    ranking: str  # The key of the metric that ranks.
    lower_is_better: bool
    metrics: dict[str, float | None]
    intervals: dict[str, list[float]]
    awaits_interval: bool  # An organizers' own scorer gives the score first, and its interval later.
    signature: str
    live: bool = Field(description="Whether it is taken on the live share.")


class Run(BaseModel):
    number: int
    entry: str
    round: str
    id: str
    file_name: str
    sha256: str
    received_at: datetime
    declaration: str
    state: str  # received, scoring, scored or failed
    failure: str | None  # Why an organizers' own scorer gave it no score, and whether that used an attempt.
    is_live: bool  # Not failed, withdrawn, void or superseded.
    is_primary: bool
    is_disqualified: bool
    replaced: int | None  # The number of the run with the same id that it superseded.
    notices: list[str]
    score: Score | None = Field(
        description="The final score. While that is held back, it is the live score, or null if there is none."
    )
    live_score: Score | None = Field(description="In a round with a live share. It stays after the release.")


class Sending(Schema):
    round: RoundName
    id: RunId = ""  # By default the next free letter.
    declaration: Prose = ""
    automatic: bool = False


class Checked(BaseModel):
    notices: list[str]


class Declaration(Schema):
    declaration: Prose


class Track(Schema):
    track: SingleLine


def describe(team_run: team_runs.TeamRun) -> Run:
    run = team_run.run
    whole = run.entry.corpus.edition(models.Split.TEST)
    return Run(
        number=run.pk,
        entry=entries.address(run.entry),
        id=run.label,
        **pages.values(
            run, ["round", "file_name", "sha256", "received_at", "declaration", "state", "is_disqualified"]
        ),
        **pages.values(team_run, ["is_live", "is_primary", "notices"]),
        failure=team_run.why_failed or None,
        replaced=team_run.replaced.pk if team_run.replaced else None,
        score=_score(team_run.score, team_run.edition),
        live_score=_score(team_run.live_score, whole and whole.find_part(models.Part.LIVE)),
    )


def _score(score: models.Score | None, edition: models.Edition | None) -> Score | None:
    if score is None or edition is None:
        return None
    return Score(
        ranking=edition.ranking.key,
        lower_is_better=edition.ranking.lower_is_better,
        signature=edition.signature,
        live=edition.is_live,
        **pages.values(score, ["metrics", "intervals", "awaits_interval"]),
    )


@router.post(f"{entries.ENTRY}/runs", response=answers(Run, 200, 201))
def submit_run(
    request: HttpRequest,
    slug: str,
    task: str,
    corpus: str,
    track: str,
    body: Form[Sending],
    file: File[UploadedFile],
) -> Any:
    """Set `automatic` to affirm that nobody has edited the output by hand. Answer each of the organizers'
    questions in a field or a file named `answer-KEY`.

    It is safe to repeat. If the entry has a live run with this file, round, declaration, answers and id, the answer
    is 200 with that run, and no attempt is used.
    """
    viewer, _ = access.member(request, slug)
    entry = lookup.team_entry(viewer, task, corpus, track)
    run_file = _single_file(viewer, entry, file)
    try:
        run = intake.submit(
            viewer,
            entry,
            access.round(viewer, body.round),
            body.id,
            run_file,
            declaration=body.declaration,
            is_automatic=body.automatic,
            answers=answer_input.from_form(request, viewer, Asked.RUN),
            once=True,
        )
    except intake.Repeat as repeat:
        return Status(200, describe(lookup.team_run(viewer, repeat.run)))
    return Status(201, describe(lookup.team_run(viewer, run)))


@router.post(f"{entries.ENTRY}/checks", response=answers(Checked))
def check_file(
    request: HttpRequest,
    slug: str,
    task: str,
    corpus: str,
    track: str,
    round: Form[RoundName],
    file: File[UploadedFile],
) -> Any:
    """What an upload would say of the file. It uses no attempt."""
    viewer, _ = access.member(request, slug)
    entry = lookup.team_entry(viewer, task, corpus, track)
    notices = free_check.check(viewer, entry, access.round(viewer, round), _single_file(viewer, entry, file))
    return Checked(notices=notices)


@router.get(f"{BAKEOFF}/runs", response=answers(Page[Run]))
def list_runs(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Your team's. The latest comes first."""
    viewer, _ = access.member(request, slug)
    histories = team_runs.of_entries(viewer, viewer.entries)
    runs = [team_run for history in histories for team_run in history.items]
    runs.sort(key=lambda team_run: team_run.run.pk, reverse=True)
    return page(runs, paging, describe)


@router.get(RUN, response=answers(Run))
def get_run(request: HttpRequest, slug: str, number: int) -> Any:
    viewer = lookup.viewer(request, slug)
    run = lookup.run(viewer, number)
    return describe(lookup.team_run(viewer, run))


@router.get(f"{RUN}/file", response=answers(None), openapi_extra=BINARY)
def download_run(request: HttpRequest, slug: str, number: int) -> Any:
    run = lookup.run(lookup.viewer(request, slug), number)
    return files.run_attachment(run)


@router.post(f"{RUN}/primary", response=answers(Run))
def make_primary(request: HttpRequest, slug: str, number: int) -> Any:
    viewer = lookup.viewer(request, slug)
    run = lookup.owned_run(viewer, number)
    team_actions.choose_primary(run, viewer.now)
    return get_run(request, slug, number)


@router.delete(f"{RUN}/primary", response=answers(Run))
def take_choice_back(request: HttpRequest, slug: str, number: int) -> Any:
    """The round's own rule then says which run counts: the latest, or the best on the live share."""
    viewer = lookup.viewer(request, slug)
    run = lookup.owned_run(viewer, number)
    team_actions.unchoose(run, viewer.now)
    return get_run(request, slug, number)


@router.post(f"{RUN}/withdrawal", response=answers(Run))
def withdraw_run(request: HttpRequest, slug: str, number: int) -> Any:
    """For good. It refunds no attempt."""
    viewer = lookup.viewer(request, slug)
    run = lookup.owned_run(viewer, number)
    team_actions.withdraw(run, viewer.now)
    return get_run(request, slug, number)


@router.put(f"{RUN}/declaration", response=answers(Run))
def declare_resources(request: HttpRequest, slug: str, number: int, body: Declaration) -> Any:
    viewer = lookup.viewer(request, slug)
    run = lookup.owned_run(viewer, number)
    team_actions.declare(run, body.declaration, viewer.now)
    return get_run(request, slug, number)


@router.put(f"{RUN}/track", response=answers(Run))
def change_track(request: HttpRequest, slug: str, number: int, body: Track) -> Any:
    viewer = lookup.viewer(request, slug)
    run = lookup.owned_run(viewer, number)
    team_actions.change_track(run, body.track, viewer.now)
    return get_run(request, slug, number)


def _single_file(member: Viewer, entry: models.Entry, file: UploadedFile) -> scoring.File:
    first, *others = run_files.sent_by(member, read_files([file]), entry.corpus)
    if others:
        raise scoring.Refusal("This takes one run. Send an archive of several to the bakeoff's uploads.")
    return first
