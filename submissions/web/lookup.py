"""Each view begins by fetching what its visitor may see, or 404."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.contrib.auth.decorators import login_required
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.cache import never_cache

from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Entry, Run, Team

Rest = ParamSpec("Rest")
Row = TypeVar("Row", bound=Model)
View = Callable[..., HttpResponseBase]


def viewer(request: HttpRequest, slug: str) -> Viewer:
    request.FILES  # noqa: B018 - Reading the body first makes the viewer's time that of an upload's last byte.
    now = vars(request).get("received_at") or timezone.now()
    found = Viewer(get_object_or_404(Bakeoff, slug=slug), request.user, now)
    if not found.may_see_bakeoff():
        raise Http404
    return found


def for_organizers(view: Callable[Concatenate[HttpRequest, Viewer, Rest], HttpResponseBase]) -> View:
    @never_cache
    @login_required
    @wraps(view)
    def guarded(
        request: HttpRequest, /, slug: str, *args: Rest.args, **kwargs: Rest.kwargs
    ) -> HttpResponseBase:
        found = viewer(request, slug)
        if not found.is_organizer:
            raise Http404
        return view(request, found, *args, **kwargs)

    return guarded


def for_members(view: Callable[Concatenate[HttpRequest, Viewer, Team, Rest], HttpResponseBase]) -> View:
    """Someone with no team is led to the form that makes one."""

    @never_cache
    @login_required
    @wraps(view)
    def guarded(
        request: HttpRequest, /, slug: str, *args: Rest.args, **kwargs: Rest.kwargs
    ) -> HttpResponseBase:
        found = viewer(request, slug)
        if found.team is None and request.method == "POST":
            raise Http404
        return view(request, found, found.team, *args, **kwargs) if found.team else redirect("team", slug)

    return guarded


def corpus(viewer: Viewer, task: str, slug: str) -> Corpus:
    return _only([own for own in viewer.corpora if (own.task, own.slug) == (task, slug)])


def own_entry(viewer: Viewer, task: str, slug: str, track: str) -> Entry:
    place = (corpus(viewer, task, slug), track)
    return _only([entry for entry in viewer.entries if (entry.corpus, entry.track) == place])


def run(viewer: Viewer, number: int) -> Run:
    runs = Run.objects.select_related("entry__corpus__bakeoff", "entry__team__bakeoff")
    found = get_object_or_404(runs, pk=number, entry__corpus__bakeoff=viewer.bakeoff)
    if not viewer.may_see_run(found):
        raise Http404
    return found


def listed_run(viewer: Viewer, number: str) -> Run:
    runs = Run.objects.filter(entry__corpus__bakeoff=viewer.bakeoff).select_related("entry__team")
    found = by_id(runs, number)
    found.entry.corpus = _only([own for own in viewer.corpora if own.pk == found.entry.corpus_id])
    if not viewer.may_see_run_page(found):
        raise Http404
    return found


def by_id(rows: QuerySet[Row], text: str) -> Row:
    """The row whose id a button or an address gives."""
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise Http404
    return get_object_or_404(rows, pk=text)


def _only(rows: list[Row]) -> Row:
    if not rows:
        raise Http404
    return rows[0]
