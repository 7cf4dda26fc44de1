from django.urls import include, path

from submissions.api import api, errors
from submissions.web import accounts, failures, probes

urlpatterns = [
    path("accounts/password/set/", accounts.set_password),
    path("accounts/", include("allauth.account.urls")),
    path("accounts/2fa/", include("allauth.mfa.urls")),
    path("accounts/", include("submissions.web.providers.urls")),
    path("api/v1/", api.urls),
    path("health", probes.health, name="health"),
    path("ready", probes.ready, name="ready"),
    path("metrics", probes.metrics, name="metrics"),
    path("", include("submissions.web.urls")),
]
handler400 = errors.bad_request
handler500 = failures.server_error
