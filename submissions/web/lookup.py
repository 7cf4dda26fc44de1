"""Each view begins by fetching what its visitor may see, or 404."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.contrib.auth.decorators import login_required
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.cache import never_cache

from submissions.domain.results import team_runs
from submissions.domain.results.analyses import read_ahead
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Entry, Run, Team
from submissions.web import middleware
from submissions.web.forms.unsent import Gone

Rest = ParamSpec("Rest")
AnyModel = TypeVar("AnyModel", bound=Model)
View = Callable[..., HttpResponseBase]

LONGEST_ID = 18  # Digits that always fit a 64-bit integer.
GIVEN_VIEWER = "bakeoff.viewer"  # A key of `request.META` that no header can set. The static copy sets it.
NO_TEAM = gettext_noop(
    "You are in no team of this bakeoff. If you were in one, you have left it or its primary contact has removed "
    "you. Create a team, or join one by its invitation."
)
DEAD_TEAM_LINK = gettext_noop(
    "This invitation does not work. A team's link is replaced when a member leaves or is removed, or when its "
    "primary contact asks for a new one. Ask the team for its current link, and check that you copied all of it."
)


def viewer(request: HttpRequest, slug: str) -> Viewer:
    visitor: Viewer | None = request.META.get(GIVEN_VIEWER)
    if visitor is None:
        now = middleware.time_of_receipt(request)
        visitor = Viewer(get_object_or_404(Bakeoff, slug=slug), request.user, now)
    if not visitor.may_see_bakeoff():
        raise Http404
    return visitor


def organizer(request: HttpRequest, slug: str) -> Viewer:
    visitor = viewer(request, slug)
    if not visitor.is_organizer:
        raise Http404
    return visitor


def for_organizers(view: Callable[Concatenate[HttpRequest, Viewer, Rest], HttpResponseBase]) -> View:
    @never_cache
    @login_required
    @wraps(view)
    def guarded(
        request: HttpRequest, /, slug: str, *args: Rest.args, **kwargs: Rest.kwargs
    ) -> HttpResponseBase:
        return view(request, organizer(request, slug), *args, **kwargs)

    return guarded


def for_members(view: Callable[Concatenate[HttpRequest, Viewer, Team, Rest], HttpResponseBase]) -> View:
    """Someone with no team is led to the form that makes one."""

    @never_cache
    @login_required
    @wraps(view)
    def guarded(
        request: HttpRequest, /, slug: str, *args: Rest.args, **kwargs: Rest.kwargs
    ) -> HttpResponseBase:
        visitor = viewer(request, slug)
        if visitor.team:
            return view(request, visitor, visitor.team, *args, **kwargs)
        if request.method == "POST":
            raise Gone(gettext("Nothing was received"), gettext(NO_TEAM))
        return redirect("team", slug)

    return guarded


def invited_team(request: HttpRequest, slug: str, token: str) -> tuple[Viewer, Team]:
    """The cause is the same whether or not the bakeoff exists, so it tells nothing of a draft."""
    try:
        visitor = viewer(request, slug)
        return visitor, get_object_or_404(visitor.bakeoff.teams, invitation=token)
    except Http404:
        raise Gone(gettext("The link does not work"), gettext(DEAD_TEAM_LINK)) from None


def corpus(viewer: Viewer, task: str, slug: str) -> Corpus:
    return first_or_404(corpus for corpus in viewer.corpora if corpus.task == task and corpus.slug == slug)


def team_entry(viewer: Viewer, task: str, slug: str, track: str) -> Entry:
    entered = corpus(viewer, task, slug)
    return first_or_404(entry for entry in viewer.entries if entry.corpus == entered and entry.track == track)


def run(viewer: Viewer, number: int) -> Run:
    """A run whose file and receipt the viewer may see."""
    runs = Run.objects.select_related("entry__corpus__bakeoff", "entry__team__bakeoff")
    run = get_object_or_404(runs, pk=number, entry__corpus__bakeoff=viewer.bakeoff)
    if not viewer.may_see_run(run):
        raise Http404
    return run


def owned_run(viewer: Viewer, number: int) -> Run:
    """A run of the viewer's team."""
    visible = run(viewer, number)
    if not viewer.owns(visible):
        raise Http404
    return visible


def listed_run(viewer: Viewer, number: str) -> Run:
    """A run whose page of results the viewer may see."""
    run = read_ahead.records().runs.get(number)
    if run is None:
        runs = Run.objects.filter(entry__corpus__bakeoff=viewer.bakeoff).select_related("entry__team")
        run = by_id(runs, number)
    run.entry.corpus = first_or_404(corpus for corpus in viewer.corpora if corpus.pk == run.entry.corpus_id)
    if not viewer.may_see_run_page(run):
        raise Http404
    return run


def team_run(viewer: Viewer, run: Run) -> team_runs.TeamRun:
    """The run with its state and its score, as far as the viewer may see them."""
    [history] = team_runs.of_entries(viewer, [run.entry])
    return next(team_run for team_run in history.items if team_run.run == run)


def by_id(queryset: QuerySet[AnyModel], text: str) -> AnyModel:
    """The object whose id a button or an address gives."""
    if not (text.isascii() and text.isdecimal() and len(text) <= LONGEST_ID):
        raise Http404
    return get_object_or_404(queryset, pk=text)


def first_or_404(matches: Iterator[AnyModel]) -> AnyModel:
    first = next(matches, None)
    if first is None:
        raise Http404
    return first
