"""A board, or the table of teams by corpus, as a page or as CSV."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from scoring.stats.bootstrap import RESAMPLES
from submissions.domain.common.languages import ENGLISH
from submissions.domain.results import opening
from submissions.domain.results.boards import tables
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.rules import boards
from submissions.domain.rules.boards import Selection
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import standings_csv
from submissions.models import Round
from submissions.web import lookup, pages
from submissions.web.public import refreshing, unchanged
from submissions.web.public.board_layout import BoardLayout
from submissions.web.public.results import all_rows_label, live_switch, most_rows_at_once, wants_all_rows


@require_safe
def board(request: HttpRequest, slug: str, track: str, board: str | None = None) -> HttpResponse:
    caching = unchanged.CachePolicy(request)
    viewer = lookup.viewer(request, slug)
    is_csv = request.GET.get("format") == "csv"
    if is_csv:
        translation.activate(ENGLISH)  # Programs read the file.
    selection, table = find_or_404(
        viewer, board, track, request.GET.get("round"), live_switch(request), may_trail=not is_csv
    )
    layout = BoardLayout(table, request.GET.get("sort", ""))

    if is_csv:
        rounds = table.round if table.has_one_round else "official"
        name = f"{slug}-{table.name}-{rounds}{'-live' if table.is_live else ''}.csv"
        headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
        content = standings_csv.write_board(table, layout.rows)
        response = HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)
    else:
        shows_all_rows = wants_all_rows(request)
        most_rows = most_rows_at_once(len(list(layout.headings())))
        layout.paginate(most_rows if shows_all_rows else pages.ROWS_A_PAGE, request.GET.get("page"))
        context = _context(viewer, selection, table, layout)
        context |= {
            "shows_all_rows": shows_all_rows,
            "all_rows_label": all_rows_label(len(layout.rows), most_rows),
        }
        can_change = refreshing.can_change(viewer, table.rounds, is_live=table.is_live)
        response = refreshing.show(
            request,
            viewer,
            "public/board/board.html",
            "public/board/body.html",
            context,
            refreshes=can_change and not context["is_preview"] and not shows_all_rows,
        )
    return caching.apply(response, viewer, table.scopes, table.trailing)


def find_or_404(
    viewer: Viewer, board: str | None, track: str, round: str | None, live: bool | None, *, may_trail: bool
) -> tuple[Selection, BoardTable]:
    selection = boards.find(viewer, board, round, live)
    table = tables.find(viewer, selection, track, may_trail=may_trail) if selection else None
    if selection is None or table is None:
        raise Http404
    return selection, table


def _context(viewer: Viewer, selection: Selection, table: BoardTable, layout: BoardLayout) -> dict[str, Any]:
    board_slug = table.board.slug if table.board else None
    public = viewer.as_public()
    round_slug = selection.round.slug if selection.round else None
    main = selection if selection.round is None else boards.find(viewer, board_slug, None)
    has_both_tables = any(round.live_share for round in table.rounds) and all(
        boards.find(viewer, board_slug, round_slug, live) for live in (True, False)
    )
    live_sources = [(round, edition) for round, edition in selection.sources.values() if edition.is_live]
    is_preview = not all(
        public.table_edition(corpus, round, live=edition.is_live)
        for corpus, (round, edition) in selection.sources.items()
    )
    return {
        "table": table,
        "layout": layout,
        "page": layout.page,
        "lines": layout.lines(layout.page),
        "opening": opening.of_board(table),
        "tracks": selection.tracks(viewer),
        "rounds": [
            round for round in viewer.bakeoff.rounds if _has_table(viewer, board_slug, round, table.track)
        ],
        "live_source": live_sources[-1] if live_sources else None,
        "has_both_tables": has_both_tables,
        "default_is_live": any(
            viewer.is_table_live(corpus, round) for corpus, (round, _) in selection.sources.items()
        ),
        "joins_rounds": main is not None and len({round for round, _ in main.sources.values()}) > 1,
        "resamples": RESAMPLES,
        "has_custom_scorer": any(corpus.task_class.takes_scorer for corpus in table.corpora),
        "is_preview": is_preview,
        "links_teams": public.may_see_teams() and not is_preview,
    }


def _has_table(viewer: Viewer, board_slug: str | None, round: Round, track: str) -> bool:
    selection = boards.find(viewer, board_slug, round.slug)
    return selection is not None and track in selection.tracks(viewer)
