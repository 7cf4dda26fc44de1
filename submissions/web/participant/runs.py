"""What a team can do with a run that it has sent."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from submissions.domain.results import team_runs
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import team_actions
from submissions.models import Run, Team
from submissions.web import lookup, pages
from submissions.web.forms import team_facts
from submissions.web.pages import Button, Panel
from submissions.web.participant.forms import DeclarationForm, TrackForm


@require_POST
@lookup.for_members
def withdraw(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    done = gettext("Run %(label)s is withdrawn.")
    return _change(request, viewer, number, team_actions.withdraw, done)


@require_POST
@lookup.for_members
def choose_primary(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    done = gettext("Run %(label)s is now your primary run.")
    return _change(request, viewer, number, team_actions.choose_primary, done)


@require_POST
@lookup.for_members
def unchoose(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    done = gettext("The choice of run %(label)s is taken back.")
    return _change(request, viewer, number, team_actions.unchoose, done)


@lookup.for_members
def edit(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    run = lookup.owned_run(viewer, number)
    now = viewer.now
    panels = []
    if team_actions.can_declare(run, now):
        declare = Panel(
            "declare",
            DeclarationForm,
            partial(team_actions.declare, run, now=now),
            button=gettext("Save"),
            done=gettext("The resources are saved."),
            initial={"declaration": run.declaration},
            edits=True,
        )
        panels.append(declare)
    if team_actions.can_change_track(run, now) and len(run.entry.corpus.tracks) > 1:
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
            then=receipt_url,
            relies_on=[team_facts.place(run)],
        )
        panels.append(move)
    context = {
        "title": gettext("%(round)s run %(label)s") % {"round": run.in_round.label, "label": run.label},
        "entry": run.entry,
        "empty": gettext("The deadline has passed, so this run can no longer be changed."),
    }
    return pages.respond(request, viewer, "participant/form.html", context, *panels)


def receipt_url(run: Run) -> str:
    return f"{run.entry.get_absolute_url()}?receipt={run.pk}#receipt"


def _change(
    request: HttpRequest, viewer: Viewer, number: int, change: Callable[[Run, datetime], None], done: str
) -> HttpResponse:
    run = lookup.owned_run(viewer, number)
    back = run.entry.get_absolute_url()
    [history] = team_runs.of_entries(viewer, [run.entry])
    relied_on = [team_facts.place(run)]
    if run.in_round.lets_choose:
        relied_on.append(team_facts.primary_run(history, run.in_round))
    button = Button("", lambda _: change(run, viewer.now), done % {"label": run.label}, back, relied_on)
    return pages.carry_out(request, button, back)
