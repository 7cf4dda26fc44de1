"""How each team moved from the live table to the final one."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.results.live import movement
from submissions.domain.results.live.movement import Movement
from submissions.domain.rules.visibility import Viewer
from submissions.web import lookup, pages
from submissions.web.public import unchanged


@require_safe
def moves(request: HttpRequest, slug: str, task: str, corpus: str, track: str) -> HttpResponse:
    caching = unchanged.CachePolicy(request)
    viewer = lookup.viewer(request, slug)
    moved = find_or_404(viewer, task, corpus, track, request.GET.get("round"))
    final = moved.final
    context = {
        "corpus": final.corpus,
        "moved": moved,
        "final": final,
        "ranking": final.edition.ranking,
        "page": pages.paged(request, moved.teams),
        "is_preview": not viewer.as_public().may_see_standings(final.corpus, final.round),
    }
    response = pages.show(request, viewer, "public/live/moves.html", context)
    return caching.apply(response, viewer, final.scopes)


def find_or_404(viewer: Viewer, task: str, corpus: str, track: str, round: str | None) -> Movement:
    moved = movement.find(viewer, lookup.corpus(viewer, task, corpus), track, round)
    if moved is None:
        raise Http404
    return moved
