"""Two runs compared, and the list from which the second is chosen."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from scoring.stats.permutation import PERMUTATIONS
from submissions.domain.caching import stamps, until_changed
from submissions.domain.results import opponents, run_analysis, run_names
from submissions.domain.results.analyses.asking import Missing
from submissions.domain.results.run_analysis import VisibleRun
from submissions.domain.results.standings import Standings
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Split
from submissions.models.teams.entry import track_name
from submissions.web import lookup, pages
from submissions.web.public import charts, large_answers, unchanged
from submissions.web.public.runs import analyses


@require_safe
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    first = analyses.visible_run_or_404(viewer, request.GET.get("a", ""))
    if "b" not in request.GET:
        return _choose(request, viewer, first)
    second = analyses.visible_run_or_404(viewer, request.GET["b"])
    tested = analyses.awaited(request, partial(run_analysis.paired_test, first, second))
    if isinstance(tested, Missing) and pages.is_for_static_copy(request):
        tested = None  # A score still lacks its interval, and a copy cannot wait for it.
    if analyses.polls_in_vain(request, tested):
        return unchanged.nothing_new()
    edition = first.edition
    context: dict[str, Any] = {"first": first, "second": second, "corpus": edition.corpus}
    if tested is None:
        # htmx shows no answer that has the status of an error.
        status = 200 if analyses.is_poll(request) else 400
        return pages.show(request, viewer, "public/compare.html", context, status=status)

    compared = run_analysis.compare(viewer, first, second, tested)
    figures = compared.figures
    table = compared.table
    names = (_name_beside(viewer, first, second), _name_beside(viewer, second, first))
    context |= {
        "compared": compared,
        "figures": figures,
        "ranking": edition.ranking,
        "names": names,
        "verdict": compared.verdict(*names, edition.ranking),
        "disqualified": [seen for seen in (first, second) if seen.run.is_disqualified],
        "table_url": _table_url(table) if table else None,
        "plot": charts.DifferencePlot(figures.difference, figures.interval),
        "metrics": [metric for metric in edition.metrics if not metric.of_corpus],
        "has_margins": bool(edition.margins),
        "permutations": PERMUTATIONS,
        "is_on_development_data": edition.split == Split.DEVELOPMENT,
        "opponents": analyses.shortlist(request, viewer, first),
    }
    with large_answers.turn_for_figures(edition):
        return analyses.show(request, viewer, "public/compare.html", context, tested)


def _choose(request: HttpRequest, viewer: Viewer, first: VisibleRun) -> HttpResponse:
    team = request.GET.get("team", "").replace("\0", "").strip()
    page = pages.paged(request, opponents.every(viewer, first, team))
    choices = [(run, viewer.name_of(run.entry.team), viewer.round_of(run), score) for run, score in page]
    context = {"first": first, "corpus": first.edition.corpus, "team": team, "page": page, "choices": choices}
    return pages.show(request, viewer, "public/compare/choose.html", context)


def _table_url(table: Standings) -> str:
    corpus = table.corpus
    path = reverse("results", args=[corpus.bakeoff.slug, corpus.task, corpus.slug, table.track])
    url = f"{path}?round={table.round}"
    return f"{url}&all_tracks=1" if table.filters.all_tracks else url


def _name_beside(viewer: Viewer, seen: VisibleRun, other: VisibleRun) -> str:
    """The run's team, with whatever else it takes to tell it from the team's other runs and from the other run."""
    run = seen.run
    details = []
    is_of_same_table = (run.entry_id, run.round) == (other.run.entry_id, other.run.round)
    if is_of_same_table or _has_siblings(viewer, seen):
        details.append(run_names.label_in_words(run.label))
    if seen.row.track != other.row.track:
        details.append(gettext("%(track)s track") % {"track": track_name(run.entry.track)})
    if seen.row.round != other.row.round:
        details.append(gettext("%(round)s round") % {"round": run.in_round.name})
    if is_of_same_table and run.label == other.run.label and run != other.run:
        is_earlier = (run.received_at, run.pk) < (other.run.received_at, other.run.pk)
        details.append(gettext("earlier") if is_earlier else gettext("later"))
    if run.is_disqualified:
        details.append(gettext("disqualified"))
    team = viewer.name_of(run.entry.team)
    return f"{team} ({', '.join(details)})" if details else team


def _has_siblings(viewer: Viewer, seen: VisibleRun) -> bool:
    run = seen.run

    def look() -> bool:
        listed = participation.listed_runs(viewer.bakeoff).filter(scores__edition=seen.edition)
        return listed.filter(entry=run.entry_id, round=run.round).exclude(pk=run.pk).exists()

    scopes = stamps.scopes([run.entry.corpus], [viewer.round_of(run)])
    return until_changed.get_or_compute(look, scopes, "has siblings", run.pk, seen.edition.pk)
