from django.urls import include, path

from submissions.api import api
from submissions.web import failures, probes

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("api/v1/", api.urls),
    path("health", probes.health, name="health"),
    path("ready", probes.ready, name="ready"),
    path("metrics", probes.metrics, name="metrics"),
    path("", include("submissions.web.urls")),
]
handler500 = failures.server_error
