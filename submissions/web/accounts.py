"""The site's side of django-allauth."""

import re
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from submissions.domain import languages
from submissions.models import Bakeoff, SignUp, Team


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def save_user(self, request: HttpRequest, *args: Any, **kwargs: Any) -> User:
        """If the mail never comes, the organizers whom the person was heading for can see the account."""
        user: User = super().save_user(request, *args, **kwargs)
        languages.remember(user, request.LANGUAGE_CODE, is_chosen=False)
        heading_for = re.match(r"/b/([\w-]+)/", request.POST.get("next", ""))
        if heading_for and (bakeoff := Bakeoff.objects.filter(slug=heading_for[1]).first()):
            SignUp.objects.create(bakeoff=bakeoff, user=user)
        return user

    def login(self, request: HttpRequest, user: User) -> None:
        """A choice that was made before signing in goes to an account that has none."""
        super().login(request, user)
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        if chosen in languages.offered() and not languages.chosen_by(user):
            languages.remember(user, chosen, is_chosen=True)


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    assert request.user.is_authenticated
    teams = Team.objects.filter(memberships__user=request.user).select_related("bakeoff")
    return render(request, "account/overview.html", {"teams": teams})


def display_name(user: User) -> str:
    return user.email


def site_context(request: HttpRequest) -> dict[str, bool]:
    return {"sends_mail": bool(settings.SMTP)}
