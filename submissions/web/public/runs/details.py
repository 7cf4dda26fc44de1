"""A run's own page, and its errors."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from scoring.analysis import Breakdown
from submissions.domain.results import run_analysis, standings, table_rows, team_runs
from submissions.domain.results.analyses.asking import Missing
from submissions.domain.results.run_analysis import VisibleRun
from submissions.domain.results.standings import Standings
from submissions.domain.rules import barring, participation
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import citation
from submissions.models import Part, Score
from submissions.web import lookup, pages
from submissions.web.public import charts, large_answers, unchanged
from submissions.web.public.runs import analyses

ERRORS_A_PAGE = 20


@require_safe
def run(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    try:
        run = lookup.listed_run(viewer, str(number))
    except Http404:
        return _gone(request, viewer, number)
    seen = run_analysis.visible_run(viewer, run)
    breakdown = analyses.awaited(request, partial(run_analysis.breakdown, viewer, seen)) if seen else None
    if analyses.polls_in_vain(request, breakdown):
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
        "label": run.label,
    }
    if seen:
        context |= _score_context(viewer, seen, breakdown)
        context["opponents"] = analyses.shortlist(request, viewer, seen)
        context["citation"] = citation.of(seen, request.build_absolute_uri(request.path))
    with large_answers.turn_for_figures(seen.edition) if seen else nullcontext():
        return analyses.show(request, viewer, "public/run.html", context, breakdown)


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
    rows = table.rows_of(run.pk) if table else []
    return {
        "label": table.label_of(rows[0]) if table and rows else run.label,
        "table": table,
        "ranking": ranking,
        "live_score": _live_score(seen),
        "rows": rows,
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
    seen = analyses.visible_run_or_404(viewer, str(number))
    if not viewer.may_see_errors(seen.run):
        raise Http404
    browser = analyses.awaited(request, partial(run_analysis.errors, seen, request.GET.get("kind", "")))
    if analyses.polls_in_vain(request, browser):
        return unchanged.nothing_new()
    context: dict[str, Any] = {"seen": seen, "corpus": seen.edition.corpus}
    if not isinstance(browser, Missing):
        page = pages.paged(request, browser, ERRORS_A_PAGE)
        context |= {"kinds": browser.kinds, "chosen_kind": browser.kind, "frequent": browser.frequent}
        context |= {"page": page, "shown": page.object_list}
    return analyses.show(request, viewer, "public/errors.html", context, browser)
