"""The site's side of django-allauth."""

import io
import re
from typing import Any
from urllib.parse import urlencode

from allauth.account.decorators import reauthentication_required
from allauth.account.forms import AddEmailForm
from allauth.account.models import EmailAddress
from allauth.account.signals import password_reset, user_signed_up
from allauth.account.views import password_set
from allauth.core.exceptions import ReauthenticationRequired
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from scoring import Refusal
from submissions.domain.accounts import (
    address_scrubbing,
    addresses,
    api_tokens,
    connections,
    deletion,
    resets,
)
from submissions.domain.common import languages
from submissions.domain.teams import members
from submissions.exchange import personal_data
from submissions.models import Bakeoff, SignUp, Team
from submissions.web import pages
from submissions.web.pages import Button
from submissions.web.providers import confirming
from submissions.web.sign_in_limits import LimitingAdapter

DESTINATION = "bakeoff.destination"  # A key of `request.META` that no header can set.


class Adapter(LimitingAdapter):
    def pre_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse | None:
        request.META[DESTINATION] = kwargs["redirect_url"]
        response: HttpResponse | None = super().pre_login(request, user, **kwargs)
        return response

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        """The link says where the person was heading, since they may open it much later or in another browser."""
        link: str = super().get_email_confirmation_url(request, emailconfirmation)
        destination = request.META.get(DESTINATION)
        if destination in (None, reverse("home")):
            return link
        return f"{link}?{urlencode({'next': destination})}"

    def get_reauthentication_methods(self, user: User) -> list[dict[str, Any]]:
        methods: list[dict[str, Any]] = super().get_reauthentication_methods(user)
        if user.is_authenticated and confirming.providers_for(user):
            description = gettext("Use your sign-in provider")
            return [
                {"id": "provider", "description": description, "url": reverse("confirm_by_provider")},
                *methods,
            ]
        return methods

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        return not confirming.is_recent(self.request) and super().is_reauthentication_required(**kwargs)

    def login(self, request: HttpRequest, user: User) -> None:
        """An account with no chosen language takes the one that was chosen before signing in."""
        super().login(request, user)
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        if chosen in languages.offered() and not languages.chosen_by(user):
            languages.remember(user, chosen, is_chosen=True)

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """An account's address changes when the new one is confirmed."""
        try:
            addresses.require_no_other_account(email_address.user, email_address.email)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return False
        old_address = email_address.user.email
        is_confirmed: bool = super().confirm_email(request, email_address)
        if is_confirmed and old_address.lower() != email_address.email.lower():
            address_scrubbing.follow(old_address, email_address.email)
        return is_confirmed


class AddressForm(AddEmailForm):  # type: ignore[misc]
    """allauth takes an unverified address for an unfinished change, and drops it even if it is the only one."""

    def clean_email(self) -> str:
        address: str = super().clean_email()
        if not settings.SMTP:
            try:
                addresses.require_unclaimed(self.user, address)
            except Refusal as refusal:
                raise ValidationError(str(refusal)) from refusal
        elif not EmailAddress.objects.get_verified(self.user):
            raise ValidationError(
                gettext("Verify your present address first, or ask an organizer to activate your account.")
            )
        return address

    def save(self, request: HttpRequest) -> EmailAddress:
        if settings.SMTP:
            return super().save(request)
        try:
            address = addresses.change_unconfirmed(self.user, self.cleaned_data["email"])
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return EmailAddress()  # To allauth, one that is not saved means that nothing was added.
        messages.success(request, gettext("Your address is changed. Sign in with the new one from now on."))
        return address


@receiver(user_signed_up)
def note_origin(
    request: HttpRequest, user: User, sociallogin: SocialLogin | None = None, **kwargs: Any
) -> None:
    """Note the bakeoff that the person came from, so that its organizers can activate the account."""
    languages.remember(user, request.LANGUAGE_CODE, is_chosen=False)
    destination = sociallogin.get_redirect_url(request) if sociallogin else request.POST.get("next")
    bakeoff_path = re.match(r"/b/([\w-]+)/", destination or "")
    if bakeoff_path and (bakeoff := Bakeoff.objects.filter(slug=bakeoff_path[1]).first()):
        SignUp.objects.create(bakeoff=bakeoff, user=user)


@receiver(password_reset)
def revoke_access(request: HttpRequest, user: User, **kwargs: Any) -> None:
    revoked = resets.revoke_access(user)
    if revoked.tokens:
        messages.warning(request, api_tokens.revocation_notice())
    if revoked.providers:
        messages.warning(request, resets.disconnection_notice())


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    assert request.user.is_authenticated
    teams = Team.objects.filter(memberships__user=request.user).select_related("bakeoff")
    context = {"teams": teams, "connections": connections.of(request.user)}
    return render(request, "account/overview.html", context)


@require_safe
@never_cache
@login_required
def download(request: HttpRequest) -> FileResponse:
    assert request.user.is_authenticated
    data = io.BytesIO(personal_data.write(request.user))
    return FileResponse(data, as_attachment=True, filename="bakeoff-account.json")


@never_cache
@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def delete(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert user.is_authenticated

    def delete_and_sign_out(_: str) -> None:
        deletion.delete(user)
        logout(request)

    teams = [
        (membership.team, members.successor(membership), members.has_runs(membership.team))
        for membership in user.memberships.select_related("team__bakeoff")
    ]
    context = {"teams": teams, "obstacles": deletion.obstacles(user)}
    button = Button("delete", delete_and_sign_out, gettext("Your account is deleted."), reverse("home"))
    return pages.respond(request, None, "account/delete.html", context, button)


def set_password(request: HttpRequest) -> HttpResponse:
    """While a person confirms who they are, allauth keeps their form in the session. A password must not wait there."""
    try:
        response: HttpResponse = password_set(request)
    except ReauthenticationRequired:
        if request.method != "POST":
            raise
        cause = gettext("The password is not set. Confirm who you are, then give it again.")
        return pages.refuse(request, cause, request.get_full_path())
    return response


def display_name(user: User) -> str:
    return user.email


def site_context(request: HttpRequest) -> dict[str, object]:
    return {"sends_mail": bool(settings.SMTP), "sign_in_providers": connections.offered()}
