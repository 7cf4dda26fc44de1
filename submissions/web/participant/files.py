"""The only way out for corpora and runs."""

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from submissions.domain import downloads, registration
from submissions.models import StoredFile
from submissions.web import lookup


@require_safe
@never_cache
@login_required
def download(request: HttpRequest, slug: str, task: str, corpus: str, key: str) -> FileResponse:
    viewer = lookup.viewer(request, slug)
    found = lookup.corpus(viewer, task, corpus)
    for offer in downloads.offered(viewer, found):
        if offer.key == key and offer.file:
            return _attachment(offer.file, offer.file_name(found))
    raise Http404


@require_safe
@never_cache
@login_required
def run_file(request: HttpRequest, slug: str, number: int) -> FileResponse:
    run = lookup.run(lookup.viewer(request, slug), number)
    return _attachment(run, run.file_name or "run.txt")


@require_POST
@login_required
def accept_licence(request: HttpRequest, slug: str, task: str, corpus: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    entry = lookup.own_entry(viewer, lookup.corpus(viewer, task, corpus), request.POST.get("track", ""))
    registration.accept_licence(entry.team, entry.corpus, viewer.now)
    return redirect(entry)


def _attachment(file: StoredFile, name: str) -> FileResponse:
    return FileResponse(
        file.open(), as_attachment=True, filename=name, content_type="application/octet-stream"
    )
