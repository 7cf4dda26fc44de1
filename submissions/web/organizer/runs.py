"""The runs, and the rulings on one."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.organizing import rulings
from submissions.domain.results import team_runs
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import ExtraRow, Round, Run, State
from submissions.web import lookup, pages
from submissions.web.fields import SingleLineField
from submissions.web.organizer.data_form import MappingField
from submissions.web.pages import Button, Panel
from submissions.web.participant.forms import TrackForm


class PublicReasonForm(forms.Form):
    reason = SingleLineField(
        label="Public reason",
        max_length=500,
        help_text="The tables show it as a note on the run, word for word. If teams are shown as numbers, name none.",
    )


class MoveForm(TrackForm, PublicReasonForm):
    field_order = ["track"]


class MappingForm(PublicReasonForm):
    mapping = MappingField(
        help_text="Pairs such as GPE=LOC, with commas between them. It holds for the truth too."
    )
    field_order = ["mapping"]


@require_safe
@lookup.for_organizers
def runs(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    all_runs = participation.runs_of(viewer.bakeoff)
    filters = {
        "all": all_runs,
        **{round.value: all_runs.filter(round=round) for round in Round},
        "waiting": all_runs.unfinished(),
        "failed": all_runs.filter(state=State.FAILED),
        "undeclared": participation.undeclared_runs(viewer.bakeoff),
    }
    shown = request.GET["show"] if request.GET.get("show") in filters else "all"
    page = pages.paged(request, filters[shown].select_related("entry__team", "entry__corpus").order_by("-pk"))
    live_runs = all_runs.live().filter(pk__in=[run.pk for run in page])
    live_ids = set(live_runs.values_list("pk", flat=True))
    with_states = [(run, team_runs.state_of(run, run.pk in live_ids)) for run in page]
    context = {"page": page, "runs": with_states, "filters": list(filters), "shown": shown}
    return pages.show(request, viewer, "organizer/runs/runs.html", context)


@lookup.for_organizers
def run(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    run = lookup.run(viewer, number)
    team_run = lookup.team_run(viewer, run)
    extra_row = ExtraRow.objects.filter(run=run).first()
    context = {
        "team_run": team_run,
        "run": run,
        "entry": run.entry,
        "corpus": run.entry.corpus,
        "extra_row": extra_row,
        "extra_score": extra_row.scores.filter(edition=team_run.edition).first() if extra_row else None,
    }
    panels = _panels(viewer, run) if team_run.is_live else []
    return pages.respond(
        request,
        viewer,
        "organizer/runs/run.html",
        context,
        Button("again", lambda _: rulings.score_again(viewer, run), "The run is queued."),
        Button("unmap", lambda _: rulings.remove_extra_row(viewer, run), "The extra row is removed."),
        *panels,
    )


def _panels(viewer: Viewer, run: Run) -> list[Panel]:
    verb = "Reinstate" if run.is_disqualified else "Disqualify"
    panels = [
        Panel(
            verb.lower(),
            PublicReasonForm,
            partial(rulings.set_disqualified, viewer, run, not run.is_disqualified),
            button=f"{verb} the run",
            done="Done. The team is told.",
            title=f"{verb} it",
            hint="A disqualified run stays at the foot of its table, unranked. "
            "If it was primary, the team's latest other run takes its place.",
        )
    ]
    if len(viewer.bakeoff.tracks) > 1:
        move = Panel(
            "move",
            partial(MoveForm, run.entry),
            partial(rulings.move, viewer, run),
            button="Move the run",
            done="The run is moved, and the team is told.",
            title="Move it to another track",
        )
        panels.append(move)
    if run.entry.corpus.task_class.mapping_option:
        extra = Panel(
            "map",
            MappingForm,
            partial(rulings.add_extra_row, viewer, run),
            button="Add the extra row",
            title="Add an extra row under a type mapping",
            hint="The run keeps its own row and rank. The extra row is marked, and is not ranked.",
        )
        panels.append(extra)
    return panels
