"""Each view begins by fetching what its visitor may see, or 404."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from submissions.domain.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Entry, Run


def viewer(request: HttpRequest, slug: str) -> Viewer:
    return Viewer(get_object_or_404(Bakeoff, slug=slug), request.user, timezone.now())


def corpus(viewer: Viewer, task: str, slug: str) -> Corpus:
    return get_object_or_404(viewer.bakeoff.corpora.prefetch_related("editions__files"), task=task, slug=slug)


def own_entry(viewer: Viewer, corpus: Corpus, track: str) -> Entry:
    if viewer.team is None:
        raise Http404
    return get_object_or_404(corpus.entries, team=viewer.team, track=track)


def run(viewer: Viewer, number: int) -> Run:
    runs = Run.objects.select_related("entry__corpus__bakeoff")
    found = get_object_or_404(runs, pk=number, entry__corpus__bakeoff=viewer.bakeoff)
    if not viewer.may_see_run(found):
        raise Http404
    return found
