"""The results of a whole bakeoff on one page."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from submissions.domain.results import opening, team_counts, track_gains
from submissions.domain.results import overview as domain
from submissions.domain.results.boards import tables as board_tables
from submissions.domain.results.teams import listing
from submissions.domain.rules.visibility import Viewer
from submissions.models import Team
from submissions.models.teams.entry import track_name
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
    with_scores = [best_run for best_run in best_runs if best_run.row]
    contrasts = track_gains.open_against_closed(tables)
    context = {
        "boards": boards,
        "has_overall_winner": any(sentences for _, sentences in boards),
        "best": with_scores,
        "winners": sorted(best_runs, key=lambda best_run: best_run.opening is None),
        "difficulty_columns": difficulty_columns,
        "has_references": any(best_run.references for best_run in with_scores),
        "has_toplines": any("topline" in best_run.references for best_run in with_scores),
        "has_gaps": any(best_run.row and best_run.row.of_gap is not None for best_run in with_scores),
        "contrasts": contrasts,
        "has_pairs": any(contrast.pairs for contrast in contrasts),
        "participation": participation,
        "page": page,
        "by_team": _by_team(viewer, participation, list(page)),
    }
    return pages.show(request, viewer, "public/overview.html", context)


def _by_team(
    viewer: Viewer, participation: team_counts.Participation, team_ids: list[int]
) -> list[tuple[str, str, SafeString]]:
    """Each team's name, the key of its address, and its cells. Their labels are for a table too wide to print."""
    pattern = gettext("%(corpus)s, %(track)s track")
    labels = [
        escape(pattern % {"corpus": corpus.full_title, "track": track_name(track)})
        for corpus, track in participation.columns
    ]

    def cells(team: Team) -> SafeString:
        counts = zip(labels, participation.run_counts(team), strict=True)
        return mark_safe(
            "".join(
                f'<td data-label="{label}">{count}</td>' if count else "<td></td>" for label, count in counts
            )
        )

    shows_names = viewer.shows_names()
    return [
        (viewer.name_of(team), listing.address_key(team, shows_names), cells(team))
        for team in listing.fetch(viewer, team_ids)
    ]
