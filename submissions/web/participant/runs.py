"""What a team can do with a run that it has sent."""

from collections.abc import Callable
from datetime import datetime

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scoring import Refusal
from submissions.domain import intake
from submissions.models import Run
from submissions.web import lookup


@require_POST
@login_required
def withdraw(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    return _change(request, slug, number, intake.withdraw, "is withdrawn")


@require_POST
@login_required
def choose_primary(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    return _change(request, slug, number, intake.choose_primary, "is now your primary run")


def _change(
    request: HttpRequest, slug: str, number: int, change: Callable[[Run, datetime], None], outcome: str
) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    run = lookup.run(viewer, number)
    if not viewer.owns(run):
        raise Http404
    try:
        change(run, viewer.now)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"Run {run.label} {outcome}.")
    return redirect(run.entry)
