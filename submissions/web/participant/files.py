"""The only way out for corpora and runs."""

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from submissions.domain.datasets import downloads
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import kit as starter_kit
from submissions.exchange.report import team_rows
from submissions.models import Team
from submissions.web import files, lookup, pages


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
    return files.zip_attachment(
        starter_kit.write(viewer, found, files.site_address(request)), starter_kit.name(found)
    )


@require_safe
@lookup.for_members
def rows(request: HttpRequest, viewer: Viewer, team: Team) -> FileResponse:
    return files.zip_attachment(
        team_rows.write(viewer, team, files.site_address(request)), f"{viewer.bakeoff.slug}-rows"
    )


@require_safe
@never_cache
@login_required
def run_file(request: HttpRequest, slug: str, number: int) -> FileResponse:
    run = lookup.run(lookup.viewer(request, slug), number)
    return pages.attachment(run, run.file_name or "run.txt")
