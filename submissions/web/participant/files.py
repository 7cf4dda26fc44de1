"""Downloads of corpora and runs. Stored files have no address of their own."""

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from submissions.domain.datasets import downloads
from submissions.domain.rules.visibility import Viewer
from submissions.models import Team
from submissions.web import files, lookup


@require_safe
@never_cache
@login_required
def download(request: HttpRequest, slug: str, task: str, corpus: str, key: str) -> FileResponse:
    viewer = lookup.viewer(request, slug)
    return files.corpus_attachment(request, viewer, lookup.corpus(viewer, task, corpus), key)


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
def kit(request: HttpRequest, slug: str, task: str, corpus: str) -> StreamingHttpResponse:
    viewer = lookup.viewer(request, slug)
    return files.kit_attachment(request, viewer, lookup.corpus(viewer, task, corpus))


@require_safe
@lookup.for_members
def all_kits(request: HttpRequest, viewer: Viewer, team: Team) -> StreamingHttpResponse:
    return files.all_kits_attachment(request, viewer)


@require_safe
@lookup.for_members
def rows(request: HttpRequest, viewer: Viewer, team: Team) -> FileResponse:
    return files.team_rows_attachment(request, viewer, team)


@require_safe
@never_cache
@login_required
def run_file(request: HttpRequest, slug: str, number: int) -> FileResponse:
    run = lookup.run(lookup.viewer(request, slug), number)
    return files.run_attachment(run)
