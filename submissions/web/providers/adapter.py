"""What the site takes from a provider's answer, and what it does when there is none."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthProcess, Provider, ProviderException
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext

from submissions.domain.accounts import connections
from submissions.web.providers import confirming

logger = logging.getLogger(__name__)

CONFIRM = "confirm"  # A process of ours, beside allauth's "login" and "connect".
PAGE_BY_PROCESS = {CONFIRM: "confirm_by_provider", AuthProcess.CONNECT: "socialaccount_connections"}
State = dict[str, Any]


class OpenIDProvider(OpenIDConnectProvider):  # type: ignore[misc]
    def serialize(self) -> dict[str, Any]:
        """allauth finds a provider again by its client id, but two of them may use the same one."""
        return {"id": self.sub_id}


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        """Keep one address, and nothing else of the person's profile. allauth has stored nothing yet."""
        account = sociallogin.account
        issuer = sociallogin.provider.app.settings.get("server_url", "")
        if connections.is_of_another_issuer(account.provider, account.uid, issuer):
            raise ProviderException("This person's id was connected under another issuer.")
        vouched_for = [address for address in sociallogin.email_addresses if address.verified]
        sociallogin.email_addresses = vouched_for[:1]
        user: User = sociallogin.user
        user.email = vouched_for[0].email if vouched_for else data.get("email", "")
        account.extra_data = {"issuer": issuer, "known_as": user.email if vouched_for else account.uid}
        return user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # A sign-up that waits for its address is kept in the session, and the tokens would be too.
        sociallogin.token = None
        sociallogin.state.pop("id_token", None)

        process = sociallogin.state["process"]
        if process == CONFIRM:
            _confirm(request, sociallogin)
        is_newcomer = process == AuthProcess.LOGIN and not sociallogin.is_existing
        if is_newcomer and sociallogin.email_addresses and connections.has_account(sociallogin.user.email):
            _send_to_own_account(request, sociallogin)

    def is_auto_signup_allowed(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        """Without an address that the provider vouches for, the person gives one and verifies it."""
        return bool(sociallogin.email_addresses)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Provider,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: dict[str, Any] | None = None,
    ) -> NoReturn:
        state = (extra_context or {}).get("state")
        names = {"provider": provider.app.name}
        if (
            request.GET.get("error") == "access_denied"
        ):  # allauth misses it if the provider leaves out the state.
            messages.info(request, gettext("You cancelled at %(provider)s, so nothing has changed.") % names)
        elif state is None:
            stale = gettext("This answer from %(provider)s is too old, or is for another browser. Try again.")
            messages.error(request, stale % names)
        else:
            report_failure(request, provider, exception or request.GET.get("error"))
        raise ImmediateHttpResponse(back_to_start(state or {}))


def report_failure(request: HttpRequest, provider: Provider, cause: object) -> None:
    logger.warning("Signing in with %s failed: %.500r", provider.app.name, cause)
    failure = gettext(
        "%(provider)s could not be reached, or did not confirm who you are. Try again later, or use another way."
    )
    messages.error(request, failure % {"provider": provider.app.name})


def back_to_start(state: State) -> HttpResponse:
    """To the page with the providers' buttons, which still knows where the person was heading."""
    page = PAGE_BY_PROCESS.get(state.get("process"), "account_login")
    query = {"next": state["next"]} if state.get("next") else None
    return redirect(reverse(page, query=query))


def _confirm(request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
    if sociallogin.user == request.user and confirming.providers_for(sociallogin.user):
        confirming.record(request)
    else:
        mismatch = gettext("That account at %(provider)s is not the one that is connected here.")
        messages.error(request, mismatch % {"provider": sociallogin.provider.app.name})
    raise ImmediateHttpResponse(back_to_start(sociallogin.state))


def _send_to_own_account(request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
    """The provider vouches for the address, so its owner may be told that it has an account."""
    advice = gettext(
        "An account here has the address %(email)s, and %(provider)s is not connected to it. Sign in as you did "
        "before, then connect %(provider)s on your account's page. If you did not make that account, reset its "
        "password to take it over."
    )
    names = {"email": sociallogin.user.email, "provider": sociallogin.provider.app.name}
    messages.warning(request, advice % names)
    raise ImmediateHttpResponse(back_to_start(sociallogin.state))
