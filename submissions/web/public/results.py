from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from scoring.stats.bootstrap import RESAMPLES
from submissions.domain.common.languages import ENGLISH
from submissions.domain.results import standings as all_standings
from submissions.exchange import standings_csv
from submissions.exchange.scale import Plot
from submissions.models import Reference, Round
from submissions.web import lookup, pages
from submissions.web.public import charts, unchanged
from submissions.web.public.tables import StandingsTable

FILTERS = ("primary", "all_tracks", "post")


@require_safe
def results(request: HttpRequest, slug: str, task: str, corpus: str, track: str) -> HttpResponse:
    offer = unchanged.Offer(request)
    viewer = lookup.viewer(request, slug)
    found = lookup.corpus(viewer, task, corpus)
    is_csv = request.GET.get("format") == "csv"
    if is_csv:
        translation.activate(ENGLISH)  # Programs read it.
    filters = all_standings.Filters(*(request.GET.get(name) in ("1", "true") for name in FILTERS))
    standings = all_standings.find(viewer, found, track, request.GET.get("round", Round.EVALUATION), filters)
    if standings is None:
        raise Http404
    table = StandingsTable(standings, request.GET.get("sort", ""))

    if is_csv:
        name = f"{slug}-{task}-{corpus}-{'all' if filters.all_tracks else track}-{standings.round}.csv"
        sheet = HttpResponse(
            standings.derived(lambda: standings_csv.write(standings, table.data), "CSV", table.order_by),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )
        return offer.of(sheet, viewer, standings.scopes)

    table.paginate(per_page=pages.ROWS_A_PAGE)
    table.page = table.paginator.get_page(request.GET.get("page"))
    methods = {
        Reference.BASELINE: found.task_class.baseline_method,
        Reference.TOPLINE: found.task_class.topline_method,
    }
    context = {
        "corpus": found,
        "standings": standings,
        "ranking": standings.edition.ranking,
        "table": table,
        "metrics": standings.defined(of_corpus=False),
        "corpus_metrics": standings.defined(of_corpus=True),
        "any_row": next(iter(standings.rows or standings.references), None),
        "methods": {row.name: methods[Reference(row.name)] for row in standings.references},
        "has_margins": bool(standings.corpus.task_class.margins),
        "plot": Plot(table.rows_on_page(), standings.references, standings.edition.ranking.key),
        "matrix": charts.matrix(standings),
        "noted": [row for row in table.rows_on_page() if row.notes],
        "corrections": found.corrections.all(),
        "resamples": RESAMPLES,
        "rounds": all_standings.visible_rounds(viewer, found),
        "is_preview": not viewer.as_public().may_see_standings(found, standings.round),
    }
    return offer.of(pages.show(request, viewer, "public/results.html", context), viewer, standings.scopes)
