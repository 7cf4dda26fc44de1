from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from submissions.domain.caching import stamps, until_changed
from submissions.domain.organizing import organizers
from submissions.domain.results import standings
from submissions.domain.rules import participation, quotas, schedule, visibility
from submissions.models import Approval, Round
from submissions.web import lookup, pages


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    approved = Count("teams", filter=Q(teams__approval=Approval.APPROVED))
    listed = (
        visibility.listed_bakeoffs(request.user).annotate(team_count=approved).order_by("-deadline", "slug")
    )
    bakeoffs = [
        {
            "bakeoff": bakeoff,
            "stage": schedule.stage(bakeoff, now),
            "next": schedule.next_milestone(bakeoff, now),
        }
        for bakeoff in listed
    ]
    context = {"bakeoffs": bakeoffs, "may_create": organizers.may_create(request.user)}
    return render(request, "public/home.html", context)


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    bakeoff = viewer.bakeoff
    listed = participation.listed_runs(bakeoff)
    counts = listed.values_list("entry__corpus", "entry__track", "round").annotate(Count("pk"))
    runs_in = {own[:3]: own[3] for own in until_changed.query_rows(counts, stamps.scopes(viewer.corpora))}
    corpora = []
    for corpus in viewer.corpora:
        rounds = standings.visible_rounds(viewer, corpus)
        # The evaluation table is the official one. It is linked whenever it can be seen.
        round = Round.EVALUATION if Round.EVALUATION in rounds else next(iter(rounds), None)
        tables = (
            [(track, runs_in.get((corpus.pk, track, round), 0)) for track in bakeoff.tracks] if round else []
        )
        corpora.append({"corpus": corpus, "round": round, "tables": tables})
    context = {
        "stage": schedule.stage(bakeoff, viewer.now),
        "milestones": schedule.milestones(bakeoff, viewer.now, viewer.team),
        "corpora": corpora,
        "quotas": {round.value: quotas.general_quota(bakeoff, round) for round in Round},
        "has_special_quotas": bakeoff.special_quotas.exists(),
        "news": bakeoff.announcements.first(),
    }
    return pages.show(request, viewer, "public/bakeoff.html", context)


@require_safe
def teams(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    if not viewer.may_see_teams():
        raise Http404
    ids = participation.teams_in_tables(viewer.bakeoff).values_list("pk", flat=True)
    page = pages.paged(request, until_changed.query_rows(ids, stamps.scopes(viewer.corpora)))
    context = {"page": page, "teams": viewer.bakeoff.teams.filter(pk__in=list(page))}
    return pages.show(request, viewer, "public/teams.html", context)
