"""Addresses for health checks and monitoring."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from submissions.domain import monitoring


@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """The process answers. It asks no other service, since restarting this one would not mend those."""
    return JsonResponse({"web": True})


@never_cache
@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    services = monitoring.services()
    is_ready = all(services.get(name) for name in monitoring.ESSENTIAL)
    return JsonResponse(services, status=200 if is_ready else 503)


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    authorization = request.headers.get("Authorization", "")
    has_token = bool(token) and constant_time_compare(authorization, f"Bearer {token}")
    if not (request.user.is_superuser or has_token):
        raise Http404
    return HttpResponse(generate_latest(monitoring.Metrics()), content_type=CONTENT_TYPE_LATEST)
