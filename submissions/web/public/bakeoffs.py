"""The list of bakeoffs, and a bakeoff's front page."""

from datetime import datetime

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from submissions.domain.caching import stamps, until_changed
from submissions.domain.organizing import organizers
from submissions.domain.rules import participation, quotas, schedule, visibility
from submissions.domain.rules.visibility import Viewer
from submissions.models import Approval, Corpus, Round, Split
from submissions.web import lookup, pages
from submissions.web.public.corpora import linked_round

RunCounts = dict[tuple[int, str, str], int]  # By corpus id, track and round.


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    approved = Count("teams", filter=Q(teams__approval=Approval.APPROVED))
    listed = visibility.listed_bakeoffs(request.user).annotate(team_count=approved)
    cards = [
        (bakeoff, schedule.stage(bakeoff, now), schedule.next_milestone(bakeoff, now))
        for bakeoff in listed.order_by("-deadline", "slug").prefetch_related("round_rows")
    ]
    context = {"cards": cards, "now": now, "may_create": organizers.may_create(request.user)}
    return render(request, "public/home.html", context)


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    bakeoff = viewer.bakeoff
    run_counts = _run_counts(viewer)
    context = {
        "stage": schedule.stage(bakeoff, viewer.now),
        "has_results": viewer.as_public().may_see_teams(),
        "milestones": schedule.milestones(bakeoff, viewer.now, viewer.team),
        "corpora": [_with_tables(viewer, corpus, run_counts) for corpus in viewer.corpora],
        "rounds": [(round, quotas.general_quota(round)) for round in bakeoff.rounds],
        "has_special_quotas": bakeoff.special_quotas.exists(),
        "later_round": _later_round(viewer),
        "news": bakeoff.announcements.first(),
    }
    return pages.show(request, viewer, "public/bakeoff.html", context)


def _run_counts(viewer: Viewer) -> RunCounts:
    runs = participation.listed_runs(viewer.bakeoff)
    query = runs.values_list("entry__corpus", "entry__track", "round").annotate(Count("pk"))
    counts = until_changed.query_rows(query, stamps.scopes(viewer.corpora))
    return {(corpus_id, track, round): count for corpus_id, track, round, count in counts}


def _with_tables(
    viewer: Viewer, corpus: Corpus, run_counts: RunCounts
) -> tuple[Corpus, Round | None, list[tuple[str, int]], datetime | None]:
    """The corpus, the round whose tables are linked, each track with its runs, and when a table will come."""
    round = linked_round(viewer, corpus)
    if round is None:
        return corpus, None, [], _first_table_time(corpus)
    tables = [(track, run_counts.get((corpus.pk, track, round.slug), 0)) for track in corpus.tracks]
    return corpus, round, tables, None


def _first_table_time(corpus: Corpus) -> datetime | None:
    times = [
        visibility.live_table_time(corpus, round) or visibility.standings_time(corpus, round)
        for round in corpus.rounds
    ]
    return min(filter(None, times), default=None)


def _later_round(viewer: Viewer) -> Round | None:
    """The first that still takes runs on the test data, or will."""
    rounds = [round for round in viewer.bakeoff.rounds if not viewer.has_come(round.closes_at)]
    return next((round for round in rounds if round.data == Split.TEST), None)
