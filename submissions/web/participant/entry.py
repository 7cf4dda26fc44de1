"""An entry's page: its data, the upload form, and its runs with their receipts."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from scoring import File, Refusal
from submissions.domain.datasets import downloads
from submissions.domain.results import table_rows, team_runs
from submissions.domain.rules import agreements, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload, file_names, intake
from submissions.domain.teams import registration
from submissions.exchange import run_files
from submissions.models import Entry, Role, Round, Team
from submissions.web import lookup, pages
from submissions.web.pages import Button
from submissions.web.participant.forms import UploadForm

FRESH = timedelta(seconds=5)


@lookup.for_members
def entry(
    request: HttpRequest, viewer: Viewer, team: Team, task: str, corpus: str, track: str
) -> HttpResponse:
    own = lookup.own_entry(viewer, task, corpus, track)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else None
    is_check, notices = "check" in request.POST, None
    if form and form.is_valid():
        try:
            if not is_check:
                return redirect(_upload(viewer, own, **form.cleaned_data))
            notices = _check(viewer, own, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))

    [past] = team_runs.of_entries(viewer, [own])
    context = _runs_context(viewer, past, "" if form else request.GET.get("receipt", ""))
    if request.headers.get("HX-Target") == "runs":
        return pages.show(request, viewer, "participant/entry/runs.html", context)
    context |= _data_context(viewer, own) | _upload_context(past, form, context["receipt"])
    context |= {"is_check": is_check, "has_passed": notices is not None, "check_notices": notices}
    response = pages.show(
        request, viewer, "participant/entry/entry.html", context, 400 if form and form.errors else 200
    )
    if notices is not None:  # Only the verdict is swapped in, so that the file stays chosen.
        response["HX-Retarget"] = response["HX-Reselect"] = "#upload-errors"
    return response


@require_POST
@lookup.for_members
def terms(
    request: HttpRequest, viewer: Viewer, team: Team, task: str, corpus: str, track: str
) -> HttpResponse:
    """The licence, the declaration of earlier use, and giving the entry up."""
    own = lookup.own_entry(viewer, task, corpus, track)
    use = (
        " ".join(request.POST.get("earlier_use", "").replace("\0", "").split())[:2000] or "No details given."
    )
    back = own.get_absolute_url()
    return pages.press(
        request,
        back,
        Button("accept", lambda digest: agreements.accept_licence(viewer, own.corpus, digest), then=back),
        Button(
            "declare",
            lambda _: agreements.declare_earlier_use(viewer, own.corpus, use),
            gettext("Your earlier use is declared. You still get your scores."),
            back,
        ),
        Button(
            "retract",
            lambda _: agreements.declare_earlier_use(viewer, own.corpus, ""),
            gettext("The declaration is taken back."),
            back,
        ),
        Button(
            "leave",
            lambda _: registration.leave(own, viewer.now),
            gettext("You have left %(entry)s.") % {"entry": own.title},
            reverse("team", args=[viewer.bakeoff.slug]),
        ),
    )


def _upload(
    member: Viewer,
    entry: Entry,
    file: list[File],
    round: Round,
    label: str,
    declaration: str,
    automatic: bool,
) -> str:
    """Returns the address of the receipt, or of the list of what became of each file."""
    files = run_files.sent_by(member, file)
    named = batch_upload.label_for(member, entry, files[0]) if len(files) == 1 else None
    if named is None:
        upload = batch_upload.receive(
            member, files, round, declaration=declaration, is_automatic=automatic, page_entry=entry
        )
        return reverse("outcome", args=[member.bakeoff.slug, upload.pk])
    run = intake.submit(
        member, entry, round, label or named, files[0], declaration=declaration, is_automatic=automatic
    )
    return f"{entry.get_absolute_url()}?receipt={run.pk}#receipt"


def _check(member: Viewer, entry: Entry, file: list[File], round: Round, **_: Any) -> list[str]:
    files = run_files.sent_by(member, file)
    if len(files) > 1:
        raise Refusal(gettext("A check takes one file at a time."))
    return intake.check(member, entry, round, files[0])


def _runs_context(viewer: Viewer, past: team_runs.EntryHistory, receipt_id: str) -> dict[str, Any]:
    corpus = past.entry.corpus
    receipt = next((item for item in past.items if str(item.run.pk) == receipt_id), None)
    waiting = [item.run for item in past.items if not item.run.is_finished]
    is_fresh = any(viewer.now - run.received_at < FRESH for run in waiting)
    return {
        "entry": past.entry,
        "corpus": corpus,
        "language": corpus.language,
        "items": past.items,
        "receipt": receipt,
        "references": table_rows.reference_rows(receipt.edition) if receipt and receipt.edition else [],
        "has_table": receipt and viewer.may_see_standings(corpus, Round(receipt.run.round)),
        "poll_delay": ("150ms" if is_fresh else "2s") if waiting else None,
    }


def _data_context(viewer: Viewer, entry: Entry) -> dict[str, Any]:
    corpus, deadline = entry.corpus, schedule.team_deadline(entry.team)
    offered = downloads.offered(viewer, corpus)
    return {
        "run_format": corpus.task_class.run_format,
        "downloads": offered,
        "has_sample": any(offer.copy.role == Role.SAMPLE for own in offered for offer in own.files),
        "outdated": downloads.outdated(viewer, corpus),
        "obstacle": viewer.why_no_data(corpus),
        "licence_digest": None if viewer.has_accepted(corpus) else agreements.licence_digest(corpus),
        "agreement": viewer.agreements.get(corpus.pk),
        "deadline": deadline,
        "is_frozen": viewer.now > deadline,
    }


def _upload_context(
    past: team_runs.EntryHistory, form: UploadForm | None, receipt: team_runs.TeamRun | None
) -> dict[str, Any]:
    rounds = [allowance.round.value for allowance in past.allowances]
    # Of two open rounds none is chosen for the team, since an evaluation attempt is precious.
    chosen = receipt.run.round if receipt else rounds[0] if len(rounds) == 1 else None
    initial = {"round": chosen, "declaration": past.items[0].run.declaration if past.items else ""}
    form = form or UploadForm(initial=initial)
    if past.entry.needs_declaration:
        form.fields["declaration"].widget.attrs["required"] = True
    return {
        "form": form,
        "allowances": past.allowances,
        "can_upload": any(allowance.left != 0 for allowance in past.allowances),
        "upload_bytes": settings.UPLOAD_BYTES,
        "upload_megabytes": settings.UPLOAD_BYTES // 2**20,
        "example_name": file_names.example(past.entry),
    }
