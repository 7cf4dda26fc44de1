"""A run's own page, its errors, and two runs compared."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from scoring.analysis import Breakdown
from scoring.stats.permutation import PERMUTATIONS
from submissions.domain.results import run_analysis, standings, table_rows, team_runs
from submissions.domain.results.analyses import asking
from submissions.domain.results.analyses.asking import Missing
from submissions.domain.results.run_analysis import VisibleRun
from submissions.domain.results.standings import Standings
from submissions.domain.rules import barring, participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import citation
from submissions.models import Part, Run, Score, Split
from submissions.models.teams.entry import track_name
from submissions.web import lookup, pages
from submissions.web.public import charts, unchanged

Found = TypeVar("Found")

ERRORS_A_PAGE = 20
POLL_SECONDS = 0.8  # A waiting page polls every second.


@require_safe
def run(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    try:
        run = lookup.listed_run(viewer, str(number))
    except Http404:
        return _gone(request, viewer, number)
    seen = run_analysis.visible_run(viewer, run)
    breakdown = _awaited(request, partial(run_analysis.breakdown, viewer, seen)) if seen else None
    if _polls_in_vain(request, breakdown):
        return unchanged.nothing_new()
    context = {
        "run": run,
        "entry": run.entry,
        "corpus": run.entry.corpus,
        "team": viewer.name_of(run.entry.team),
        "state": team_runs.state_of(run, viewer.is_live(run)),
        "is_public": viewer.as_public().may_see_run_page(run),
        "shows_team": viewer.shows_names() or viewer.may_see_run(run),
        # While rivals can still send runs, they must not learn what a leading one used.
        "shows_resources": viewer.may_see_run(run)
        or not viewer.is_table_live(run.entry.corpus, run.in_round),
        "shows_system": viewer.may_see_system(run),
        "is_excluded": barring.is_excluded(run.entry.team, run.in_round),
        "seen": seen,
    }
    if seen:
        context |= _score_context(viewer, seen, breakdown)
        context["opponents"] = _opponents(request, viewer, seen)
        context["citation"] = citation.of(seen, request.build_absolute_uri(request.path))
    return _show(request, viewer, "public/run.html", context, breakdown)


def _gone(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    run = lookup.by_id(participation.runs_of(viewer.bakeoff), str(number))
    if not viewer.may_see_that_run_is_gone(run):
        raise Http404
    context = {"run": run, "entry": run.entry, "team": viewer.name_of(run.entry.team)}
    return pages.show(request, viewer, "public/run/gone.html", context)


def _score_context(viewer: Viewer, seen: VisibleRun, breakdown: Breakdown | Missing | None) -> dict[str, Any]:
    run = seen.run
    table = _table_with(viewer, seen)
    ranking = seen.edition.ranking
    if table and table.edition == seen.edition:
        references = [replace(row) for row in table.references]  # Copied, since `add_shares` alters them.
    else:
        references = table_rows.reference_rows(seen.edition)
    table_rows.add_shares([seen.row], references, ranking)
    return {
        "table": table,
        "ranking": ranking,
        "live_score": _live_score(seen),
        "rows": table.rows_of(run.pk) if table else [],
        "references": references,
        "breakdown": breakdown if isinstance(breakdown, Breakdown) else None,
        "plots": _section_plots(seen, breakdown) if isinstance(breakdown, Breakdown) else [],
        "may_see_errors": viewer.may_see_errors(run),
    }


def _table_with(viewer: Viewer, seen: VisibleRun) -> Standings | None:
    """A large table may trail other runs' scores here, but not this run's."""
    run = seen.run
    filters = standings.Filters(live=seen.edition.is_live)
    find = partial(standings.find, viewer, run.entry.corpus, run.entry.track, run.round, filters)
    table = find(may_trail=True)
    return find() if table and table.trailing and not table.rows_of(run.pk) else table


def _live_score(seen: VisibleRun) -> Score | None:
    """Whoever sees a run's final score may see its live one."""
    if seen.edition.part != Part.FINAL:
        return None
    scores = seen.run.scores.filter(edition__whole=seen.edition.whole_id, edition__part=Part.LIVE)
    return scores.defer(*Score.ARRAYS).first()


def _section_plots(seen: VisibleRun, breakdown: Breakdown) -> list[charts.SectionPlot]:
    ranking = seen.edition.ranking
    plots = []
    for section in breakdown.sections:
        overall = seen.row.metrics[ranking.key] if section.metric == ranking else None
        plots.append(charts.SectionPlot(section, overall))
    return plots


@require_safe
@never_cache
def errors(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    seen = _visible_run_or_404(viewer, str(number))
    if not viewer.may_see_errors(seen.run):
        raise Http404
    browser = _awaited(request, partial(run_analysis.errors, seen, request.GET.get("kind", "")))
    if _polls_in_vain(request, browser):
        return unchanged.nothing_new()
    context: dict[str, Any] = {"seen": seen, "corpus": seen.edition.corpus}
    if not isinstance(browser, Missing):
        page = pages.paged(request, browser, ERRORS_A_PAGE)
        context |= {"kinds": browser.kinds, "chosen_kind": browser.kind, "frequent": browser.frequent}
        context |= {"page": page, "shown": page.object_list}
    return _show(request, viewer, "public/errors.html", context, browser)


@require_safe
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    first = _visible_run_or_404(viewer, request.GET.get("a", ""))
    second = _visible_run_or_404(viewer, request.GET.get("b", ""))
    tested = _awaited(request, partial(run_analysis.paired_test, first, second))
    if isinstance(tested, Missing) and _is_for_static_copy(request):
        tested = None  # A score still lacks its interval, and a copy cannot wait for it.
    if _polls_in_vain(request, tested):
        return unchanged.nothing_new()
    edition = first.edition
    context: dict[str, Any] = {"first": first, "second": second, "corpus": edition.corpus}
    if tested is None:
        # htmx shows no answer that has the status of an error.
        status = 200 if _is_poll(request) else 400
        return pages.show(request, viewer, "public/compare.html", context, status=status)

    compared = run_analysis.compare(viewer, first, second, tested)
    figures = compared.figures
    ranking = edition.ranking
    names = (_name_beside(first, second), _name_beside(second, first))
    context |= {
        "compared": compared,
        "figures": figures,
        "ranking": ranking,
        "names": names,
        "disqualified": [seen for seen in (first, second) if seen.run.is_disqualified],
        "table_url": _table_url(compared.table) if compared.table else None,
        "meaning": None if isinstance(tested, Missing) else tested.meaning(*names, ranking),
        "plot": charts.DifferencePlot(figures.difference, figures.interval),
        "metrics": [metric for metric in edition.metrics if not metric.of_corpus],
        "has_margins": bool(edition.margins),
        "permutations": PERMUTATIONS,
        "is_on_development_data": edition.split == Split.DEVELOPMENT,
        "opponents": _opponents(request, viewer, first),
    }
    return _show(request, viewer, "public/compare.html", context, tested)


def _show(
    request: HttpRequest, viewer: Viewer, template: str, context: dict[str, Any], analysis: object
) -> HttpResponse:
    """A page whose analysis is missing says why."""
    if not isinstance(analysis, Missing):
        return pages.show(request, viewer, template, context)
    response = pages.show(request, viewer, template, context | {"missing": analysis.value})
    add_never_cache_headers(response)
    return response


def _opponents(request: HttpRequest, viewer: Viewer, seen: VisibleRun) -> list[tuple[str, list[Run]]]:
    """For the form that chooses one. The static copy has no forms, and a poll takes only the analysis."""
    if _is_poll(request) or _is_for_static_copy(request):
        return []
    return run_analysis.opponents(viewer, seen)


def _awaited(request: HttpRequest, look: Callable[[], Found | Missing]) -> Found | Missing:
    """A page is answered at once. Its poll waits a little, so that it is filled in as soon as it can be."""
    return asking.wait_for(look, POLL_SECONDS) if _is_poll(request) else look()


def _is_for_static_copy(request: HttpRequest) -> bool:
    return getattr(request, "is_for_static_copy", False)


def _is_poll(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _polls_in_vain(request: HttpRequest, analysis: object) -> bool:
    return analysis is Missing.WAITING and _is_poll(request)


def _table_url(table: Standings) -> str:
    corpus = table.corpus
    path = reverse("results", args=[corpus.bakeoff.slug, corpus.task, corpus.slug, table.track])
    url = f"{path}?round={table.round}"
    return f"{url}&all_tracks=1" if table.filters.all_tracks else url


def _visible_run_or_404(viewer: Viewer, number: str) -> VisibleRun:
    seen = run_analysis.visible_run(viewer, lookup.listed_run(viewer, number))
    if seen is None:
        raise Http404
    return seen


def _name_beside(seen: VisibleRun, other: VisibleRun) -> str:
    """The run's name, with whatever else it takes to tell it from the other."""
    details = []
    if seen.row.track != other.row.track:
        details.append(gettext("%(track)s track") % {"track": track_name(seen.run.entry.track)})
    if seen.row.round != other.row.round:
        details.append(gettext("%(round)s round") % {"round": seen.run.in_round.name})
    if not details and seen.row.name == other.row.name and seen.run != other.run:
        is_earlier = (seen.run.received_at, seen.run.pk) < (other.run.received_at, other.run.pk)
        details.append(gettext("earlier") if is_earlier else gettext("later"))
    if seen.run.is_disqualified:
        details.append(gettext("disqualified"))
    return f"{seen.row.name} ({', '.join(details)})" if details else seen.row.name
