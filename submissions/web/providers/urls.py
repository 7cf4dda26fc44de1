"""allauth finds these by name. Its other routes, such as signing in with a token, are left out."""

from allauth.socialaccount.views import signup
from django.urls import path

from submissions.web.providers import views

urlpatterns = [
    path("providers/", views.manage, name="socialaccount_connections"),
    path("providers/<slug:provider_id>/", views.leave, name="leave_for_provider"),
    path("providers/orcid/callback/", views.callback, {"provider_id": "orcid"}, name="orcid_callback"),
    path("providers/github/callback/", views.callback, {"provider_id": "github"}, name="github_callback"),
    path("providers/google/callback/", views.callback, {"provider_id": "google"}, name="google_callback"),
    path("providers/<slug:provider_id>/callback/", views.callback, name="openid_connect_callback"),
    path("signup/address/", signup, name="socialaccount_signup"),
    path("reauthenticate/provider/", views.confirm, name="confirm_by_provider"),
]
