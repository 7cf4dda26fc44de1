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
from submissions.web.fields import Line
from submissions.web.organizer.data_form import MappingField
from submissions.web.pages import Button, Panel
from submissions.web.participant.forms import TrackForm


class PublicReasonForm(forms.Form):
    reason = Line(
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
    every = participation.runs_of(viewer.bakeoff)
    filters = {
        "all": every,
        **{round.value: every.filter(round=round) for round in Round},
        "waiting": every.unfinished(),
        "failed": every.filter(state=State.FAILED),
        "undeclared": participation.undeclared_runs(viewer.bakeoff),
    }
    shown = request.GET["show"] if request.GET.get("show") in filters else "all"
    page = pages.paged(request, filters[shown].select_related("entry__team", "entry__corpus").order_by("-pk"))
    live = set(every.live().filter(pk__in=[run.pk for run in page]).values_list("pk", flat=True))
    rows = [(run, team_runs.state_of(run, run.pk in live)) for run in page]
    context = {"page": page, "rows": rows, "filters": list(filters), "shown": shown}
    return pages.show(request, viewer, "organizer/runs/runs.html", context)


@lookup.for_organizers
def run(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    found = lookup.run(viewer, number)
    [past] = team_runs.of_entries(viewer, [found.entry])
    item = next(item for item in past.items if item.run == found)
    row = ExtraRow.objects.filter(run=found).first()
    context = {
        "item": item,
        "run": found,
        "entry": found.entry,
        "corpus": found.entry.corpus,
        "extra_row": row,
        "extra_score": row and row.scores.filter(edition=item.edition).first(),
    }
    return pages.respond(
        request,
        viewer,
        "organizer/runs/run.html",
        context,
        Button("again", lambda _: rulings.score_again(viewer, found), "The run is queued."),
        Button("unmap", lambda _: rulings.remove_extra_row(viewer, found), "The extra row is removed."),
        *(_panels(viewer, found) if item.is_live else []),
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
        move = partial(rulings.move, viewer, run)
        done = "The run is moved, and the team is told."
        panels.append(
            Panel(
                "move", partial(MoveForm, run.entry), move, "Move the run", done, "Move it to another track"
            )
        )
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
