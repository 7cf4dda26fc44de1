"""The runs, and the rulings on one."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.organizing import rulings
from submissions.domain.results import team_runs
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs.programs import failures
from submissions.models import ExtraRow, Run
from submissions.web import lookup, pages
from submissions.web.fields import SingleLineField
from submissions.web.forms import organizer_facts, team_facts
from submissions.web.organizer.data.files_form import MappingField
from submissions.web.organizer.telling import with_mail_to
from submissions.web.pages import Button, Panel
from submissions.web.participant.forms import TrackForm


class PublicReasonForm(forms.Form):
    reason = SingleLineField(
        label="Public reason",
        # Or, after Back, a browser would fill the opposite ruling's form with the last reason.
        widget=forms.TextInput({"autocomplete": "off"}),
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
        "waiting": all_runs.unfinished(),
        "failed": failures.for_organizers(all_runs),
        "undeclared": participation.undeclared_runs(viewer.bakeoff),
    }
    shown = request.GET["show"] if request.GET.get("show") in filters else "all"
    round = viewer.bakeoff.find_round(request.GET.get("round", ""))
    listed = filters[shown].filter(round=round.slug) if round else filters[shown]
    page = pages.paged(request, listed.select_related("entry__team", "entry__corpus").order_by("-pk"))
    live_runs = all_runs.live().filter(pk__in=[run.pk for run in page])
    live_ids = set(live_runs.values_list("pk", flat=True))
    with_states = [(run, viewer.round_of(run), team_runs.state_of(run, run.pk in live_ids)) for run in page]
    context = {
        "page": page,
        "runs": with_states,
        "filters": list(filters),
        "shown": shown,
        "shown_round": round,
    }
    return pages.show(request, viewer, "organizer/runs/runs.html", context)


@lookup.for_organizers
def run(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    run = lookup.run(viewer, number)
    team_run = lookup.team_run(viewer, run)
    # Its job is read before its score, so that a page without the score goes on polling.
    extra_row = ExtraRow.objects.filter(run=run).select_related("job").first()
    context = {
        "team_run": team_run,
        "run": run,
        "entry": run.entry,
        "corpus": run.entry.corpus,
        "hidden_failure": failures.untold().filter(run=run).first(),
        "extra_row": extra_row,
        "extra_score": extra_row.scores.filter(edition=team_run.edition).first() if extra_row else None,
    }
    panels = _panels(viewer, team_run, extra_row)
    return pages.respond(
        request,
        viewer,
        "organizer/runs/run.html",
        context,
        Button("again", lambda _: rulings.score_again(viewer, run), "The run is queued."),
        Button(
            "give_back",
            lambda _: rulings.give_attempt_back(viewer, run),
            with_mail_to(run.entry.team, "The attempt is given back."),
        ),
        Button(
            "unmap",
            lambda _: rulings.remove_extra_row(viewer, run),
            "The extra row is removed.",
            relies_on=[organizer_facts.extra_row(extra_row)],
        ),
        *panels,
    )


def _panels(viewer: Viewer, team_run: team_runs.TeamRun, extra_row: ExtraRow | None) -> list[Panel]:
    run = team_run.run
    panels = []
    if team_run.is_live:
        panels.append(_disqualification_panel(viewer, run))
        if len(run.entry.corpus.tracks) > 1:
            panels.append(_move_panel(viewer, run))
        if run.in_round.lets_choose and not (team_run.is_primary or run.is_disqualified):
            panels.append(_primary_panel(viewer, run))
        if run.entry.corpus.task_class.mapping_option and not run.has_failed:
            panels.append(_extra_row_panel(viewer, run, extra_row))
    if run.is_by_organizers and not run.is_disqualified:
        panels.append(_void_panel(viewer, run))
    return panels


def _disqualification_panel(viewer: Viewer, run: Run) -> Panel:
    verb = "Reinstate" if run.is_disqualified else "Disqualify"
    done = "The run is reinstated." if run.is_disqualified else "The run is disqualified."
    return Panel(
        verb.lower(),
        PublicReasonForm,
        partial(rulings.set_disqualified, viewer, run, not run.is_disqualified),
        button=f"{verb} the run",
        done=with_mail_to(run.entry.team, done),
        title=f"{verb} it",
        hint="A disqualified run stays at the foot of its table, unranked. "
        "If it was primary, another of the team's runs takes its place.",
        relies_on=[organizer_facts.rulings(run)],
    )


def _move_panel(viewer: Viewer, run: Run) -> Panel:
    hint = "It displaces no primary run there. Moving it back restores its id and its place."
    if run.home_track:
        hint = f"The team had it in the {run.home_track} track. {hint}"
    return Panel(
        "move",
        partial(MoveForm, run.entry),
        partial(rulings.move, viewer, run),
        button="Move the run",
        done=with_mail_to(run.entry.team, "The run is moved."),
        title="Move it to another track",
        hint=hint,
        relies_on=[team_facts.place(run)],
    )


def _primary_panel(viewer: Viewer, run: Run) -> Panel:
    [history] = team_runs.of_entries(viewer, [run.entry])
    return Panel(
        "primary",
        PublicReasonForm,
        partial(rulings.set_primary, viewer, run),
        button="Make it primary",
        done=with_mail_to(run.entry.team, "The run is primary."),
        title="Make it the primary run",
        hint="It is then the one that is ranked. Until its deadline, the team can still choose another.",
        relies_on=[team_facts.primary_run(history, run.in_round)],
    )


def _extra_row_panel(viewer: Viewer, run: Run, extra_row: ExtraRow | None) -> Panel:
    return Panel(
        "map",
        MappingForm,
        partial(rulings.add_extra_row, viewer, run),
        button="Add the extra row",
        title="Add an extra row under a type mapping",
        hint="The run keeps its own row and rank. The extra row is marked, and is not ranked.",
        relies_on=[organizer_facts.extra_row(extra_row)],
    )


def _void_panel(viewer: Viewer, run: Run) -> Panel:
    verb = "Restore" if run.is_void else "Void"
    done = "The run counts again." if run.is_void else "The run is void."
    return Panel(
        verb.lower(),
        PublicReasonForm,
        partial(rulings.set_void, viewer, run, not run.is_void),
        button=f"{verb} the run",
        done=with_mail_to(run.entry.team, done),
        title=f"{verb} this upload",
        hint="A void run leaves the table and uses no attempt. A run that it replaced counts again.",
        relies_on=[organizer_facts.rulings(run)],
    )
