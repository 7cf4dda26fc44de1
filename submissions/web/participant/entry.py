"""An entry's page: its data, the upload form, and its runs with their receipts."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from scoring import File, Refusal
from submissions.domain import downloads, history, intake, quotas, schedule, standings
from submissions.domain.visibility import Viewer
from submissions.models import Entry, Role, Round
from submissions.web import lookup
from submissions.web.participant.forms import UploadForm

FRESH = timedelta(seconds=5)


@never_cache
@login_required
def entry(request: HttpRequest, slug: str, task: str, corpus: str, track: str) -> HttpResponse:
    # The body is read before the viewer's clock, so the time of receipt is that of the last byte.
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else None
    viewer = lookup.viewer(request, slug)
    own = lookup.own_entry(viewer, lookup.corpus(viewer, task, corpus), track)
    if form and form.is_valid():
        assert request.user.is_authenticated
        fields = form.cleaned_data
        try:
            run = intake.admit(
                own,
                fields["round"],
                fields["label"],
                File(fields["file"].name, fields["file"].read()),
                received_at=viewer.now,
                uploaded_by=request.user,
                declaration=fields["declaration"],
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(f"{own.get_absolute_url()}?receipt={run.pk}#receipt")

    context = _runs_context(viewer, own, "" if form else request.GET.get("receipt", ""))
    if request.headers.get("HX-Target") == "runs":
        return render(request, "participant/runs.html", context)
    context |= _upload_context(viewer, own, form, context["items"], context["receipt"])
    return render(request, "participant/entry.html", context, status=400 if form else 200)


def _runs_context(viewer: Viewer, entry: Entry, receipt_id: str) -> dict[str, Any]:
    items = history.of(viewer, entry)
    receipt = next((item for item in items if str(item.run.pk) == receipt_id), None)
    waiting = [item.run for item in items if not item.run.is_finished]
    is_fresh = any(viewer.now - run.received_at < FRESH for run in waiting)
    return {
        "bakeoff": viewer.bakeoff,
        "entry": entry,
        "corpus": entry.corpus,
        "language": next(
            (edition.language for edition in entry.corpus.editions.all() if edition.is_current), ""
        ),
        "items": items,
        "receipt": receipt,
        "references": standings.references(receipt.edition) if receipt and receipt.edition else [],
        "has_table": receipt and viewer.may_see_standings(entry.corpus, Round(receipt.run.round)),
        "poll_delay": ("150ms" if is_fresh else "2s") if waiting else None,
    }


def _upload_context(
    viewer: Viewer,
    entry: Entry,
    form: UploadForm | None,
    items: list[history.Item],
    receipt: history.Item | None,
) -> dict[str, Any]:
    corpus = entry.corpus
    allowances = [
        quotas.allowance(entry, round, viewer.now)
        for round in Round
        if not schedule.why_closed(corpus, round, viewer.now)
    ]
    usable = [allowance.round.value for allowance in allowances if allowance.left != 0]
    last_round = receipt.run.round if receipt else None
    initial = {
        "round": last_round if last_round in usable else next(iter(usable), None),
        "label": intake.unused_label(item.run for item in items),
    }
    return {
        "form": form or UploadForm(initial=initial),
        "allowances": allowances,
        "can_upload": bool(usable),
        "upload_bytes": settings.UPLOAD_BYTES,
        "run_format": corpus.task_class.run_format,
        "downloads": downloads.offered(viewer, corpus),
        "has_sample": any(
            edition.file(Role.SAMPLE) for edition in corpus.editions.all() if edition.is_current
        ),
        "holds_licence": viewer.holds_licence(corpus),
        "next": schedule.next_milestone(viewer.bakeoff, viewer.now),
    }
