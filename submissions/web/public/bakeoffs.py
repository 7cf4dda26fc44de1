from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from submissions.domain import quotas, schedule, standings
from submissions.models import Bakeoff, Edition, Round, Run, State
from submissions.web import lookup


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    bakeoffs = [
        {
            "bakeoff": bakeoff,
            "stage": schedule.stage(bakeoff, now),
            "next": schedule.next_milestone(bakeoff, now),
        }
        for bakeoff in Bakeoff.objects.annotate(team_count=Count("teams")).order_by("-deadline", "slug")
    ]
    return render(request, "public/home.html", {"bakeoffs": bakeoffs})


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    bakeoff = viewer.bakeoff
    runs = Run.objects.filter(entry__corpus__bakeoff=bakeoff)
    counts = runs.live().values_list("entry__corpus", "entry__track", "round").annotate(Count("pk"))
    runs_in = {(corpus, track, round): number for corpus, track, round, number in counts}
    corpora = []
    for corpus in bakeoff.corpora.prefetch_related("editions"):
        rounds = standings.visible_rounds(viewer, corpus)
        # The evaluation table is the official one. It is linked whenever it can be seen.
        round = Round.EVALUATION if Round.EVALUATION in rounds else next(iter(rounds), None)
        tables = (
            [(track, runs_in.get((corpus.pk, track, round), 0)) for track in bakeoff.tracks] if round else []
        )
        corpora.append({"corpus": corpus, "round": round, "tables": tables})
    context = {
        "viewer": viewer,
        "bakeoff": bakeoff,
        "stage": schedule.stage(bakeoff, viewer.now),
        "milestones": schedule.milestones(bakeoff, viewer.now),
        "next": schedule.next_milestone(bakeoff, viewer.now),
        "corpora": corpora,
        "quotas": {round.value: quotas.quota(bakeoff, round) for round in Round},
    }
    if viewer.is_organizer:
        context["editions"] = (
            Edition.objects.filter(corpus__bakeoff=bakeoff, is_current=True)
            .exclude(warnings=[])
            .select_related("corpus")
        )
        context["failed_runs"] = runs.filter(state=State.FAILED).select_related(
            "entry__team", "entry__corpus"
        )
    return render(request, "public/bakeoff.html", context)
