from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.results import overview as domain
from submissions.web import lookup, pages


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    if not viewer.may_see_teams():
        raise Http404
    tables, taking_part = domain.official_tables(viewer), domain.Participation(viewer)
    difficulty_columns = domain.difficulty_columns(tables)
    best = [domain.best(table, difficulty_columns) for table in tables]
    page = pages.paged(request, taking_part.team_ids)
    context = {
        "best": best,
        "difficulty_columns": difficulty_columns,
        "has_references": any(own.references for own in best),
        "contrasts": domain.open_against_closed(tables),
        "participation": taking_part,
        "page": page,
        "by_team": taking_part.by_team(taking_part.teams_of(page)),
    }
    return pages.show(request, viewer, "public/overview.html", context)
