"""Leaving for a provider, coming back, and an account's connections."""

from allauth.account.decorators import reauthentication_required
from allauth.account.internal.flows.reauthentication import resume_request
from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers.base import AuthProcess, Provider
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from requests import RequestException

from submissions.domain.accounts import connections
from submissions.web import lookup, pages
from submissions.web.pages import Button
from submissions.web.providers import adapter, confirming

# allauth lets these through when a provider is down, or answers with something else than it should.
PROVIDER_FAULTS = (RequestException, KeyError, ValueError)
# GitHub and Google cannot be made to ask for the password again.
PROMPT_BY_PROVIDER = {"github": "select_account", "google": "select_account"}


@require_POST
@never_cache
def leave(request: HttpRequest, provider_id: str) -> HttpResponse:
    """A page sends the browser on. A redirect would need each host on the provider's way in `form-action`."""
    provider = _provider(request, provider_id)
    process = request.POST.get("process", AuthProcess.LOGIN)
    if process not in (AuthProcess.LOGIN, AuthProcess.CONNECT, adapter.CONFIRM):
        raise Http404
    next_url = get_next_redirect_url(request)
    prompt = {"prompt": PROMPT_BY_PROVIDER.get(provider_id, "login")} if process == adapter.CONFIRM else {}
    try:
        departure = provider.redirect(request, process, next_url, auth_params=prompt)
    except PROVIDER_FAULTS as fault:
        adapter.report_failure(request, provider, fault)
        return adapter.back_to_start({"process": process, "next": next_url})
    context = {"label": provider.app.name, "address": departure.url}
    response = render(request, "account/providers/leaving.html", context)
    response["Refresh"] = f"0; url={departure.url}"
    return response


@require_GET
@never_cache
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    provider = _provider(request, provider_id)
    view = OAuth2CallbackView.adapter_view(provider.get_oauth2_adapter(request))
    try:
        response: HttpResponse = view(request)
    except PROVIDER_FAULTS as fault:
        adapter.report_failure(request, provider, fault)
        return redirect("account" if request.user.is_authenticated else "account_login")
    return response


@never_cache
@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def manage(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert user.is_authenticated

    def disconnect(pk: str) -> None:
        connections.disconnect(lookup.by_id(SocialAccount.objects.filter(user=user), pk))

    button = Button("disconnect", disconnect, gettext("The provider is disconnected."))
    context = {"connections": connections.of(user)}
    return pages.respond(request, None, "account/providers/connections.html", context, button)


@require_GET
@never_cache
@login_required
def confirm(request: HttpRequest) -> HttpResponse:
    """The provider's answer leads back here, and from here to what the person was doing."""
    assert request.user.is_authenticated
    if confirming.is_recent(request):
        return resume_request(request) or redirect("account")
    providers = confirming.providers_for(request.user)
    if not providers:
        return redirect("account")
    context = {"providers": providers, "redirect_field_value": get_next_redirect_url(request)}
    return render(request, "account/providers/confirm.html", context)


def _provider(request: HttpRequest, provider_id: str) -> Provider:
    if provider_id not in connections.offered():
        raise Http404
    return get_adapter(request).get_provider(request, provider_id)
