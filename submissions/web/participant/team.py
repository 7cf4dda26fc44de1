from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from scoring import Refusal
from submissions.domain import registration, schedule
from submissions.web import lookup
from submissions.web.participant.forms import EntriesForm, TeamForm


@never_cache
@login_required
def team(request: HttpRequest, slug: str) -> HttpResponse:
    """Create a team and enter corpora in one step, and later enter more."""
    viewer = lookup.viewer(request, slug)
    posted = request.POST if request.method == "POST" else None
    team_form, entries_form = TeamForm(posted), EntriesForm(viewer, posted)
    if entries_form.is_valid() and (viewer.team or team_form.is_valid()):
        assert request.user.is_authenticated
        try:
            with transaction.atomic():
                own = viewer.team or registration.create_team(
                    viewer.bakeoff, request.user, now=viewer.now, **team_form.cleaned_data
                )
                entries = [registration.enter(own, corpus, track) for corpus, track in entries_form.chosen()]
        except Refusal as refusal:
            team_form.add_error("name", str(refusal))
        else:
            messages.success(
                request, f"{own} is entered." if entries else f"{own} is registered. Now enter a corpus."
            )
            return redirect(entries[0]) if len(entries) == 1 else redirect("team", slug)
    context = {
        "viewer": viewer,
        "bakeoff": viewer.bakeoff,
        "team_form": team_form,
        "entries_form": entries_form,
        "next": schedule.next_milestone(viewer.bakeoff, viewer.now),
    }
    return render(request, "participant/team.html", context, status=200 if posted is None else 400)
