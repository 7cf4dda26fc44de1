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
    job = Job.objects.filter(pk=number).first()
    if job and not _may_see(request, job):
        job = None
    if request.headers.get("HX-Request"):
        if job and not job.is_finished:
            return render(request, "parts/job.html", {"job": job})
        return HttpResponseClientRefresh()
    if job is None:
        raise Http404
    if job.is_done and job.bakeoff:
        return redirect("organize:dashboard", job.bakeoff.slug)
    return render(request, "organizer/job.html", {"job": job})


def _may_see(request: HttpRequest, job: Job) -> bool:
    if job.bakeoff is None:
        return job.user == request.user
    return Viewer(job.bakeoff, request.user, timezone.now()).is_organizer
