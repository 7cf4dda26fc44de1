"""The standings of one corpus, track and round, as a page or as CSV."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from scoring import Refusal
from scoring.stats.bootstrap import RESAMPLES
from submissions.domain.common.languages import ENGLISH
from submissions.domain.questions import tables as answer_tables
from submissions.domain.results import opening
from submissions.domain.results import standings as all_standings
from submissions.domain.results.standings import Filters, Standings
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import standings_csv
from submissions.exchange.interval_plot import IntervalPlot
from submissions.models import Corpus, Reference
from submissions.web import lookup, pages
from submissions.web.public import charts, large_answers, matrix, refreshing, unchanged
from submissions.web.public.columns.choice import View
from submissions.web.public.tables import StandingsTable

MOST_ROWS_AT_ONCE = 2000  # For a reader who asks for all rows, as for printing.
MOST_CELLS_AT_ONCE = 100_000


@require_safe
def results(request: HttpRequest, slug: str, task: str, corpus: str, track: str) -> HttpResponseBase:
    caching = unchanged.CachePolicy(request)
    viewer = lookup.viewer(request, slug)
    chosen_corpus = lookup.corpus(viewer, task, corpus)
    is_csv = request.GET.get("format") == "csv"
    if is_csv:
        translation.activate(ENGLISH)  # Programs read the file.
    standings = _find(request, viewer, chosen_corpus, track, is_csv)
    if standings is None:
        raise Http404
    try:
        standings = answer_tables.with_answers(viewer, standings, request.GET.get("answer", ""))
    except Refusal:
        raise Http404 from None
    table = StandingsTable(standings, request.GET.get("sort", ""), View(request.GET.get("columns", "")))

    if is_csv:
        if large_answers.is_streamed(standings, len(standings.rows)):
            return large_answers.streamed(_csv_pieces(standings, table), _csv_headers(standings))
        response = _csv(standings, table)
    else:
        shows_all_rows = wants_all_rows(request)
        table.paginate(
            per_page=most_rows_at_once(len(table.columns)) if shows_all_rows else pages.ROWS_A_PAGE
        )
        table.page = table.paginator.get_page(request.GET.get("page"))
        context = _context(viewer, standings, table) | {"shows_all_rows": shows_all_rows}
        can_change = refreshing.can_change(viewer, [standings.round], is_live=standings.is_live)
        with large_answers.turn(standings, len(table.page)):
            response = refreshing.show(
                request,
                viewer,
                "public/results.html",
                "public/results/body.html",
                context,
                refreshes=can_change and not context["is_preview"] and not shows_all_rows,
                keep=_shared_drawing(request, viewer, standings, caching),
            )
    return caching.apply(response, viewer, standings.scopes, standings.trailing)


def _shared_drawing(
    request: HttpRequest, viewer: Viewer, standings: Standings, caching: unchanged.CachePolicy
) -> refreshing.Keep | None:
    """A large table's first page is drawn once for each version, for all who see just what the public sees."""
    if not standings.is_large or request.GET or viewer.is_organizer:
        return None
    if not viewer.shows_names() and viewer.team:  # A note tells them their site number.
        return None
    key = (request.path, bool(standings.trailing), caching.circumstances(viewer, standings.scopes))
    return lambda draw: standings.derived(draw, "first page", *key)


def _find(request: HttpRequest, viewer: Viewer, corpus: Corpus, track: str, is_csv: bool) -> Standings | None:
    """Teams send many runs for a live table, so the page of such a round opens with one row a team."""
    slug = request.GET.get("round")
    round = corpus.main_round if slug is None else viewer.bakeoff.find_round(slug)
    filters = _filters(request)
    if round and round.live_share and not is_csv and "primary" not in request.GET:
        short = all_standings.find(
            viewer, corpus, track, slug, replace(filters, primary_only=True), may_trail=True
        )
        if short is None or short.has_other_runs:
            return short
    # A spreadsheet has no place to say that it trails.
    return all_standings.find(viewer, corpus, track, slug, filters, may_trail=not is_csv)


def _filters(request: HttpRequest) -> Filters:
    def is_on(name: str) -> bool:
        return request.GET.get(name) in ("1", "true")

    return Filters(
        primary_only=is_on("primary"),
        all_tracks=is_on("all_tracks"),
        with_post=is_on("post"),
        live=live_switch(request),
    )


def live_switch(request: HttpRequest) -> bool | None:
    return {"1": True, "true": True, "0": False, "false": False}.get(request.GET.get("live", ""))


def _csv(standings: Standings, table: StandingsTable) -> HttpResponse:
    def write() -> bytes:
        with large_answers.turn(standings, len(standings.rows)):
            return b"".join(_csv_pieces(standings, table))

    return HttpResponse(standings.derived(write, "CSV", table.order_by), headers=_csv_headers(standings))


def _csv_pieces(standings: Standings, table: StandingsTable) -> Iterator[bytes]:
    return standings_csv.pieces(standings, large_answers.blocks(standings, list(table.data)))


def _csv_headers(standings: Standings) -> dict[str, str]:
    corpus = standings.corpus
    track = "all" if standings.filters.all_tracks else standings.track
    suffix = "-live" if standings.is_live else ""
    name = f"{corpus.bakeoff.slug}-{corpus.task}-{corpus.slug}-{track}-{standings.round}{suffix}.csv"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": str(disposition)}


def wants_all_rows(request: HttpRequest) -> bool:
    """A static copy cannot be sorted, so its readers search the page for their team."""
    return request.GET.get("rows") == "all" or pages.is_for_static_copy(request)


def most_rows_at_once(columns: int) -> int:
    return max(pages.ROWS_A_PAGE, min(MOST_ROWS_AT_ONCE, MOST_CELLS_AT_ONCE // columns))


def all_rows_label(rows: int, most_rows: int) -> str:
    if rows > most_rows:
        return gettext("Show %(rows)s rows a page") % {"rows": f"{most_rows:,}"}
    return gettext("Show all %(rows)s rows") % {"rows": f"{rows:,}"}


def _context(viewer: Viewer, standings: Standings, table: StandingsTable) -> dict[str, Any]:
    corpus = standings.corpus
    rows_on_page = table.rows_on_page()
    # The matrix is the same in every sort order and on every page, so it is kept with the table.
    pairs = standings.derived(lambda: matrix.of(standings), "matrix")
    drawn_pairs = standings.derived(
        lambda: matrix.drawn(standings, pairs), "drawn matrix", corpus.bakeoff.slug
    )
    plot = IntervalPlot(standings, rows_on_page[: pages.ROWS_A_PAGE])
    methods = {
        Reference.BASELINE: corpus.task_class.baseline_method,
        Reference.TOPLINE: corpus.task_class.topline_method,
    }
    return {
        "corpus": corpus,
        "standings": standings,
        "opening": opening.of_standings(standings),
        "is_outscored": standings.derived(lambda: opening.is_outscored(standings), "is outscored"),
        "ranking": standings.edition.ranking,
        "table": table,
        "all_rows_label": all_rows_label(len(standings.rows), most_rows_at_once(len(table.columns))),
        "corpus_metrics": standings.defined(of_corpus=True),
        "any_row": next(iter(standings.rows[:1] or standings.references), None),
        "methods": {row.name: methods[Reference(row.name)] for row in standings.references},
        "has_margins": bool(standings.edition.margins),
        "plot": plot,
        "has_hollow_dots": any(bar.at and not row.rank for row, bar in plot.bars),
        "has_unplotted_rows": len(rows_on_page) > pages.ROWS_A_PAGE,
        "matrix": pairs,
        "drawn_matrix": drawn_pairs,
        "rows_with_notes": [(standings.name_of(row), row) for row in rows_on_page if row.notes],
        "corrections": corpus.corrections.all(),
        "resamples": RESAMPLES,
        "rounds": all_standings.visible_rounds(viewer, corpus),
        "is_preview": not viewer.as_public().table_edition(corpus, standings.round, live=standings.is_live),
        "timeline": standings.timeline,
        "time_plot": charts.TimePlot(standings.timeline) if standings.timeline else None,
        "has_both_tables": viewer.may_see_live_table(corpus, standings.round)
        and viewer.may_see_standings(corpus, standings.round),
        "default_is_live": viewer.is_table_live(corpus, standings.round),
        "post_round": all_standings.post_round_of(viewer, corpus, standings.round),
    }
