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
    return JsonResponse(services, status=200 if all(map(services.get, monitoring.ESSENTIAL)) else 503)


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    sent, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if not (request.user.is_superuser or (token and constant_time_compare(sent, f"Bearer {token}"))):
        raise Http404
    return HttpResponse(generate_latest(monitoring.Metrics()), content_type=CONTENT_TYPE_LATEST)
