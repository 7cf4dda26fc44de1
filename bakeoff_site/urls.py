from django.urls import include, path

from submissions.api import api

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("api/v1/", api.urls),
    path("", include("submissions.web.urls")),
]
