"""An entry's page: its data, the upload form, and its runs with their receipts."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext

from scoring import File, Refusal
from submissions.domain.datasets import answer_sets, downloads
from submissions.domain.questions.drafts import Drafts
from submissions.domain.results import table_rows, team_runs
from submissions.domain.results.live import counting, progress
from submissions.domain.rules import agreements, barring, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload, file_names, free_check, intake, next_upload
from submissions.exchange import run_files
from submissions.models import Entry, Role, Round, Run, Team
from submissions.web import lookup, pages
from submissions.web.forms import held, stale, team_facts, unsent
from submissions.web.forms.stale import Fact
from submissions.web.participant.runs import receipt_url
from submissions.web.public.charts import ProgressPlot
from submissions.web.questions.forms import RunForm, run_facts

JUST_RECEIVED = timedelta(seconds=5)  # For so long after an upload, the page polls quickly for its score.


@lookup.for_members
def entry(
    request: HttpRequest, viewer: Viewer, team: Team, task: str, corpus: str, track: str
) -> HttpResponse:
    entry = lookup.team_entry(viewer, task, corpus, track)
    files = held.uploads(request, request.POST)
    form = RunForm(viewer, entry, request.POST, files) if request.method == "POST" else None
    is_check = "check" in request.POST
    notices = None
    if form and form.is_valid():
        try:
            if not is_check:
                outcome = _upload(request, viewer, entry, **form.cleaned_data)
                held.release(files)
                return redirect(outcome)
            notices = _check(viewer, entry, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    if form:
        held.keep(request, form, files)

    [history] = team_runs.of_entries(viewer, [entry])
    receipt_id = "" if form else request.GET.get("receipt", "")
    context = _runs_context(viewer, history, receipt_id)
    if request.headers.get("HX-Target") == "runs":
        return pages.show(request, viewer, "participant/entry/runs.html", context)
    context |= _data_context(viewer, entry)
    blank = RunForm(viewer, entry, initial=_initial_values(viewer, history, context["receipt"]))
    context |= _forms_context(request, form, blank)
    context |= _upload_context(history, context["form"])
    context["next"] = schedule.next_milestone(viewer.bakeoff, viewer.now, team, entry.corpus)
    context["seen"] = stale.seen(_facts(viewer, history))
    context |= {"is_check": is_check, "has_passed": notices is not None, "check_notices": notices}
    status = 400 if form and form.errors else 200
    response = pages.show(request, viewer, "participant/entry/entry.html", context, status)
    if notices is not None:  # Only the verdict is swapped in, so that the file stays chosen.
        response["HX-Retarget"] = response["HX-Reselect"] = "#upload-errors"
    return response


def _upload(
    request: HttpRequest,
    member: Viewer,
    entry: Entry,
    file: list[File],
    round: Round,
    label: str,
    declaration: str,
    automatic: bool,
    answers: Drafts,
) -> str:
    """Returns the address of the receipt, or of the list of what became of each file."""
    stale.require(request, run_facts(member, entry))
    files = run_files.sent_by(member, file, entry.corpus)
    label_in_name = batch_upload.label_for(member, entry, files[0]) if len(files) == 1 else None
    if label_in_name is None:
        replaced = next_upload.replaced_by_names(member, files, round)
        stale.require(request, team_facts.others_runs(member, replaced))
        upload = batch_upload.receive(
            member,
            files,
            round,
            declaration=declaration,
            is_automatic=automatic,
            answers=answers,
            page_entry=entry,
        )
        return reverse("outcome", args=[member.bakeoff.slug, upload.pk])
    replaced = next_upload.replaced_by_id(entry, round, label or label_in_name)
    stale.require(request, team_facts.others_runs(member, replaced))
    run = intake.submit(
        member,
        entry,
        round,
        label or label_in_name,
        files[0],
        declaration=declaration,
        is_automatic=automatic,
        answers=answers,
    )
    return receipt_url(run)


def _check(member: Viewer, entry: Entry, file: list[File], round: Round, **_: Any) -> list[str]:
    files = run_files.sent_by(member, file, entry.corpus)
    if len(files) > 1:
        raise Refusal(gettext("A check takes one file at a time."))
    return free_check.check(member, entry, round, files[0])


def _runs_context(viewer: Viewer, history: team_runs.EntryHistory, receipt_id: str) -> dict[str, Any]:
    corpus = history.entry.corpus
    receipt = next((team_run for team_run in history.items if str(team_run.run.pk) == receipt_id), None)
    return {
        "entry": history.entry,
        "corpus": corpus,
        "language": corpus.language,
        "team_runs": history.items,
        "live_runs": sum(team_run.is_live for team_run in history.items),
        "countings": counting.of_entry(history),
        "rounds_with_table": [round for round in corpus.rounds if viewer.may_see_any_table(corpus, round)],
        "progress_plots": [(of_round, ProgressPlot(of_round)) for of_round in progress.of_entry(history)],
        "receipt": receipt,
        "references": table_rows.reference_rows(receipt.edition) if receipt and receipt.edition else [],
        "has_table": receipt and viewer.may_see_any_table(corpus, viewer.round_of(receipt.run)),
        "seen_of_runs": stale.seen(team_facts.of_runs(history)),
        "poll_delay": _poll_delay(history, viewer.now),
    }


def _facts(viewer: Viewer, history: team_runs.EntryHistory) -> list[Fact]:
    """The names of several files can lead to any entry, so every run of the team counts."""
    team_live_runs = Run.objects.live().filter(entry__team=viewer.team)
    return [
        team_facts.all_runs(history),
        *run_facts(viewer, history.entry),
        team_facts.earlier_use(viewer, history.entry.corpus),
        *team_facts.others_runs(viewer, team_live_runs),
    ]


def _poll_delay(history: team_runs.EntryHistory, now: datetime) -> str | None:
    """When the page asks for its runs again, as htmx writes it. None if no run waits for its figures."""
    waiting = [team_run.run for team_run in history.items if team_run.awaits_figures]
    if not waiting:
        return None
    return "150ms" if any(now - run.received_at < JUST_RECEIVED for run in waiting) else "2s"


def _data_context(viewer: Viewer, entry: Entry) -> dict[str, Any]:
    corpus = entry.corpus
    deadline = schedule.official_deadlines(entry.team, corpus)[0]
    listing = downloads.listing(viewer, corpus)
    agreement = viewer.agreements.get(corpus.pk)
    return {
        "run_format": corpus.task_class.run_format,
        "answers": answer_sets.of_corpus(corpus),
        "downloads": listing,
        "has_sample": any(file.role == Role.SAMPLE for file in listing.files),
        "obstacle": viewer.why_no_data(corpus),
        "licence_digest": None if viewer.has_accepted(corpus) else agreements.licence_digest(corpus),
        "agreement": agreement,
        "is_barred": agreement is not None and corpus.pk in barring.barred_corpora(entry.team),
        "is_frozen": viewer.now > deadline,
    }


def _forms_context(request: HttpRequest, sent: RunForm | None, form: RunForm) -> dict[str, Any]:
    """The upload form and the declaration of earlier use, with whatever was typed and not received."""
    if sent:
        return {"form": sent, "is_unsaved": True}
    typed = unsent.take(request)
    is_unsaved = any(name in typed for name in form.fields)
    if is_unsaved:
        unsent.restore(request, form, typed)
        unsent.announce(request)
    return {"form": form, "is_unsaved": is_unsaved, "earlier_use": typed.get("earlier_use", "")}


def _upload_context(history: team_runs.EntryHistory, form: RunForm) -> dict[str, Any]:
    if history.entry.needs_declaration:
        form.fields["declaration"].widget.attrs["required"] = True
    return {
        "allowances": history.allowances,
        "can_upload": any(allowance.left != 0 for allowance in history.allowances),
        "upload_bytes": settings.UPLOAD_BYTES,
        "upload_megabytes": settings.UPLOAD_BYTES // 2**20,
        "example_name": file_names.example(history.entry),
    }


def _initial_values(
    viewer: Viewer, history: team_runs.EntryHistory, receipt: team_runs.TeamRun | None
) -> dict[str, str]:
    initial = {}
    if receipt:
        initial["round"] = receipt.run.round
    elif (
        len(history.allowances) == 1
    ):  # Of two open rounds none is chosen, lest an official attempt be wasted.
        initial["round"] = history.allowances[0].round.slug
    latest_declaration = history.items[0].run.declaration if history.items else ""
    initial["declaration"] = next_upload.refused_declaration(viewer) or latest_declaration
    return initial
