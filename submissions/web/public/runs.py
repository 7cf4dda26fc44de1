"""A run's own page, its errors, and two runs compared."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from scoring.stats.permutation import PERMUTATIONS
from submissions.domain.results import run_analysis, standings, table_rows, team_runs
from submissions.domain.results.run_analysis import VisibleRun
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import citation
from submissions.exchange.scale import Scale
from submissions.models import Round, Run
from submissions.models.runs.run import round_name
from submissions.models.teams.entry import track_name
from submissions.web import lookup, pages
from submissions.web.public import charts

ROWS_A_PAGE = 20


@require_safe
def run(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    found = lookup.listed_run(viewer, str(number))
    seen, corpus = run_analysis.visible_run(viewer, found), found.entry.corpus
    context = {
        "run": found,
        "entry": found.entry,
        "corpus": corpus,
        "team": viewer.name_of(found.entry.team),
        "state": team_runs.state_of(found, Run.objects.live().filter(pk=found.pk).exists()),
        "is_own": viewer.owns(found),
        "is_public": viewer.as_public().may_see_run_page(found),
        "shows_team": viewer.shows_names() or viewer.may_see_run(found),
        "shows_system": viewer.may_see_system(found),
        "seen": seen,
    }
    if seen:
        table = standings.find(viewer, corpus, found.entry.track, found.round)
        references, breakdown = table_rows.reference_rows(seen.edition), run_analysis.breakdown(viewer, seen)
        table_rows.add_shares([seen.row], references, seen.edition.ranking.key)
        overall = {seen.edition.ranking: seen.score.value}
        context |= {
            "table": table,
            "rows": [row for row in table.rows if row.number == found.pk] if table else [],
            "references": references,
            "breakdown": breakdown,
            "plots": [charts.SectionPlot(own, overall.get(own.metric)) for own in breakdown.sections]
            if breakdown
            else [],
            "may_see_errors": viewer.may_see_errors(found),
            "opponents": run_analysis.opponents(viewer, seen),
            "citation": citation.of(seen, request.build_absolute_uri(request.path)),
        }
    return pages.show(request, viewer, "public/run.html", context)


@require_safe
@never_cache
def errors(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    seen = _seen(viewer, str(number))
    if not viewer.may_see_errors(seen.run):
        raise Http404
    found = run_analysis.ErrorBrowser(seen, request.GET.get("kind", ""))
    page = pages.paged(request, found.rows, ROWS_A_PAGE)
    context = {
        "seen": seen,
        "corpus": seen.edition.corpus,
        "errors": found,
        "page": page,
        "shown": [(row + 1, found.lines(row)) for row in page],
    }
    return pages.show(request, viewer, "public/errors.html", context)


@require_safe
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    first, second = (_seen(viewer, request.GET.get(side, "")) for side in "ab")
    compared, metric = run_analysis.compare(viewer, first, second), first.edition.ranking
    context = {"first": first, "second": second, "corpus": first.edition.corpus, "compared": compared}
    if compared:
        figures, names = compared.figures, _names(first, second)
        scale = Scale([0, figures.difference, *(figures.interval or ())])
        context |= {
            "ranking": metric,
            "names": names,
            "meaning": figures.meaning(*names, metric),
            "plot": {"scale": scale, "marks": [("overall", scale.place(0))]},
            "bar": scale.bar(figures.difference, figures.interval),
            "metrics": [own for own in first.edition.metrics if not own.of_corpus],
            "has_margins": bool(first.edition.corpus.task_class.margins),
            "permutations": PERMUTATIONS,
            "is_practice": first.run.round == Round.PRACTICE,
            "opponents": run_analysis.opponents(viewer, first),
        }
    return pages.show(request, viewer, "public/compare.html", context, 200 if compared else 400)


def _seen(viewer: Viewer, number: str) -> VisibleRun:
    seen = run_analysis.visible_run(viewer, lookup.listed_run(viewer, number))
    if seen is None:
        raise Http404
    return seen


def _names(first: VisibleRun, second: VisibleRun) -> tuple[str, str]:
    """With whatever else it takes to tell the two apart."""

    def name(own: VisibleRun, other: VisibleRun) -> str:
        details = [gettext("%(track)s track") % {"track": track_name(own.run.entry.track)}] * (
            own.row.track != other.row.track
        )
        details += [gettext("%(round)s round") % {"round": round_name(own.run.round)}] * (
            own.row.round != other.row.round
        )
        if not details and own.row.name == other.row.name and own.run != other.run:
            details = [gettext("earlier") if own.run.pk < other.run.pk else gettext("later")]
        return f"{own.row.name} ({', '.join(details)})" if details else own.row.name

    return name(first, second), name(second, first)
