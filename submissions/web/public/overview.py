"""The results of a whole bakeoff on one page."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.results import opening, team_counts, track_gains
from submissions.domain.results import overview as domain
from submissions.domain.results.boards import tables as board_tables
from submissions.domain.results.teams import listing
from submissions.web import lookup, pages


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    if not viewer.may_see_teams():
        raise Http404
    tables = domain.official_tables(viewer)
    participation = team_counts.Participation(viewer)
    difficulty_columns = domain.difficulty_columns(tables)
    best_runs = [domain.best(table, difficulty_columns) for table in tables]
    page = pages.paged(request, listing.in_order(viewer, participation.team_ids))
    boards = [(table, opening.of_board(table)) for table in board_tables.official(viewer)]
    context = {
        "boards": boards,
        "has_overall_winner": any(sentences for _, sentences in boards),
        "best": best_runs,
        "winners": sorted(best_runs, key=lambda best_run: best_run.opening is None),
        "difficulty_columns": difficulty_columns,
        "has_references": any(best_run.references for best_run in best_runs),
        "has_toplines": any("topline" in best_run.references for best_run in best_runs),
        "contrasts": track_gains.open_against_closed(tables),
        "participation": participation,
        "page": page,
        "by_team": participation.by_team(listing.fetch(viewer, list(page))),
    }
    return pages.show(request, viewer, "public/overview.html", context)
