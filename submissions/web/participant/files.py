"""The only way out for corpora and runs."""

import io

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from submissions.domain import downloads
from submissions.domain.languages import ENGLISH
from submissions.exchange import kit as starter_kit
from submissions.web import lookup, pages


@require_safe
@never_cache
@login_required
def download(request: HttpRequest, slug: str, task: str, corpus: str, key: str) -> FileResponse:
    viewer = lookup.viewer(request, slug)
    found = lookup.corpus(viewer, task, corpus)
    for offer in downloads.available(viewer, found):
        if offer.key == key:
            if request.method == "GET":
                downloads.note_fetch(viewer, found, offer)
            return pages.attachment(offer.copy, offer.file_name)
    raise Http404


@require_safe
@never_cache
@login_required
def checksums(request: HttpRequest, slug: str, task: str, corpus: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    sums = downloads.checksums(viewer, lookup.corpus(viewer, task, corpus))
    if not sums:
        raise Http404
    return HttpResponse(sums, content_type="text/plain; charset=utf-8")


@require_safe
@never_cache
@login_required
def kit(request: HttpRequest, slug: str, task: str, corpus: str) -> FileResponse:
    viewer = lookup.viewer(request, slug)
    found = lookup.corpus(viewer, task, corpus)
    with translation.override(ENGLISH):  # As its README is.
        data = starter_kit.write(viewer, found, request.build_absolute_uri("/").rstrip("/"))
    if data is None:
        raise Http404
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=f"{starter_kit.name(found)}.zip")


@require_safe
@never_cache
@login_required
def run_file(request: HttpRequest, slug: str, number: int) -> FileResponse:
    run = lookup.run(lookup.viewer(request, slug), number)
    return pages.attachment(run, run.file_name or "run.txt")
