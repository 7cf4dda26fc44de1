"""The list of participants, and each team's public page."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.caching import stamps, until_changed
from submissions.domain.results.teams import listing, results
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.web import lookup, pages


@require_safe
def teams(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    if not viewer.may_see_teams():
        raise Http404
    page = pages.paged(request, listing.in_order(viewer, _participants(viewer)))
    context = {"page": page, "teams": listing.fetch(viewer, list(page))}
    return pages.show(request, viewer, "public/teams.html", context)


@require_safe
def team(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    found = listing.find(viewer, key) if viewer.may_see_teams() else None
    if found is None:
        raise Http404
    # Once it is public, organizers see the page that everyone sees.
    public = viewer.as_public()
    reader = public if public.may_see_bakeoff() and public.may_see_teams() else viewer
    listings = results.listings(reader, found)
    if not listings and found.pk not in _participants(viewer):
        raise Http404
    page = pages.paged(request, listings)
    context = {
        "shown_team": found,
        "only_team": [found],
        "name": viewer.name_of(found),
        "is_preview": reader is not public,
        "page": page,
        "results": list(results.results(page)),
        "on_boards": results.on_boards(reader, found) if page.number == 1 else [],
    }
    return pages.show(request, viewer, "public/team/page.html", context)


def _participants(viewer: Viewer) -> list[int]:
    team_ids = participation.teams_in_tables(viewer.bakeoff).values_list("pk", flat=True)
    return until_changed.query_rows(team_ids, stamps.scopes(viewer.corpora))
