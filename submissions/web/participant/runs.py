"""What a team can do with a run that it has sent."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import team_actions
from submissions.models import Run, Team
from submissions.web import lookup, pages
from submissions.web.pages import Button, Panel
from submissions.web.participant.forms import DeclarationForm, TrackForm


@require_POST
@lookup.for_members
def withdraw(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    return _change(request, viewer, number, team_actions.withdraw, gettext("Run %(label)s is withdrawn."))


@require_POST
@lookup.for_members
def choose_primary(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    return _change(
        request,
        viewer,
        number,
        team_actions.choose_primary,
        gettext("Run %(label)s is now your primary run."),
    )


@lookup.for_members
def edit(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    run, now = _own(viewer, number), viewer.now
    panels = []
    if team_actions.can_declare(run, now):
        declare = partial(team_actions.declare, run, now=now)
        initial = {"declaration": run.declaration}
        panels.append(
            Panel(
                "declare",
                DeclarationForm,
                declare,
                gettext("Save"),
                gettext("The resources are saved."),
                initial=initial,
            )
        )
    if team_actions.can_change_track(run, now) and len(viewer.bakeoff.tracks) > 1:
        move = Panel(
            "move",
            partial(TrackForm, run.entry),
            partial(team_actions.change_track, run, now=now),
            button=gettext("Move the run"),
            done=gettext("The run is moved."),
            title=gettext("Move it to another track"),
            hint=gettext(
                "It then uses an attempt of that track. If its id is taken there, it gets the next free one."
            ),
            then=lambda moved: f"{moved.entry.get_absolute_url()}?receipt={moved.pk}#receipt",
        )
        panels.append(move)
    context = {
        "title": gettext("%(round)s run %(label)s") % {"round": run.get_round_display(), "label": run.label},
        "entry": run.entry,
        "empty": gettext("The deadline has passed, so this run can no longer be changed."),
    }
    return pages.respond(request, viewer, "participant/form.html", context, *panels)


def _own(viewer: Viewer, number: int) -> Run:
    run = lookup.run(viewer, number)
    if not viewer.owns(run):
        raise Http404
    return run


def _change(
    request: HttpRequest, viewer: Viewer, number: int, change: Callable[[Run, datetime], None], outcome: str
) -> HttpResponse:
    run = _own(viewer, number)
    back = run.entry.get_absolute_url()
    return pages.carry_out(
        request, Button("", lambda _: change(run, viewer.now), outcome % {"label": run.label}, back), back
    )
