"""Where a team sees and changes its answers, and where an answer's file is fetched."""

import io
from functools import partial

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from submissions.domain.questions import answering, lacking, showing, subjects
from submissions.domain.rules.visibility import Viewer
from submissions.models import Entry, Run, Team
from submissions.web import lookup, pages
from submissions.web.pages import Panel
from submissions.web.questions import fields
from submissions.web.questions.forms import ChangingForm


@require_safe
@lookup.for_members
def answers(request: HttpRequest, viewer: Viewer, team: Team) -> HttpResponse:
    asked = set(viewer.bakeoff.questions.values_list("asked", flat=True))
    listed: list[Team | Entry | Run] = [team, *viewer.entries]
    runs = Run.objects.live().filter(entry__team=team).prefetch_related("entry__corpus__bakeoff")
    listed += runs.order_by("-pk")
    gaps = dict(lacking.of_team(team))
    listed = [subject for subject in listed if subjects.asked_of(subject) in asked]
    listed.sort(key=lambda subject: subject not in gaps)
    page = pages.paged(request, listed)
    given = subjects.by_subject(subjects.all_answers(viewer.bakeoff).filter(team=team))
    cards = [(subject, given.get(subject, []), gaps.get(subject)) for subject in page]
    return pages.show(request, viewer, "questions/answers.html", {"page": page, "cards": cards})


@lookup.for_members
def of_team(request: HttpRequest, viewer: Viewer, team: Team) -> HttpResponse:
    return _change(request, viewer, team)


@lookup.for_members
def of_entry(
    request: HttpRequest, viewer: Viewer, team: Team, task: str, corpus: str, track: str
) -> HttpResponse:
    return _change(request, viewer, lookup.team_entry(viewer, task, corpus, track))


@lookup.for_members
def of_run(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    return _change(request, viewer, lookup.owned_run(viewer, number))


@require_safe
def file(request: HttpRequest, slug: str, number: int) -> FileResponse:
    return attachment(lookup.viewer(request, slug), number)


def attachment(viewer: Viewer, number: int) -> FileResponse:
    answer = lookup.by_id(subjects.all_answers(viewer.bakeoff), str(number))
    if not (showing.may_see(viewer, answer) and answer.file):
        raise Http404
    content = io.BytesIO(answer.file.data)
    response = FileResponse(
        content, as_attachment=True, filename=answer.value, content_type="application/octet-stream"
    )
    add_never_cache_headers(response)
    return response


def _change(request: HttpRequest, member: Viewer, subject: Team | Entry | Run) -> HttpResponse:
    is_frozen = answering.is_frozen(subject, member.now)
    panel = Panel(
        "save",
        partial(ChangingForm, member, subject),
        partial(answering.change, member, subject),
        button=gettext("Save"),
        done=gettext("Your answers are saved."),
        hint=gettext("This run's answers can no longer be changed.") if is_frozen else "",
        then=reverse("given_answers", args=[member.bakeoff.slug]),
        edits=True,
        relies_on=fields.facts(member, subjects.asked_of(subject)),
    )
    return pages.respond(request, member, "questions/change.html", {"subject": subject}, panel)
