from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from submissions.domain.rules.visibility import Viewer
from submissions.models import Job


@require_safe
@never_cache
@login_required
def job(request: HttpRequest, number: int) -> HttpResponse:
    """A job's progress. Any page that shows it polls here, and reloads when the job is over."""
    found = Job.objects.filter(pk=number).first()
    if found and not _may_see(request, found):
        found = None
    if request.headers.get("HX-Request"):
        is_running = found and not found.is_finished
        return (
            render(request, "parts/job.html", {"job": found}) if is_running else HttpResponseClientRefresh()
        )
    if found is None:
        raise Http404
    if found.is_done and found.bakeoff:
        return redirect("organize:dashboard", found.bakeoff.slug)
    return render(request, "organizer/job.html", {"job": found})


def _may_see(request: HttpRequest, job: Job) -> bool:
    if job.bakeoff is None:
        return job.user == request.user
    return Viewer(job.bakeoff, request.user, timezone.now()).is_organizer
