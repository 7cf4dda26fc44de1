"""A form acts once, however often a double click or a reload sends it.

Django masks the CSRF token afresh for each page that it renders. So that token, the address, the fields and the
files together name one sending of one form.
"""

import base64
import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any, TypeVar
from urllib.parse import urldefrag, urlsplit, urlunsplit

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext

from submissions.domain.background.leases import OUTAGES
from submissions.domain.forms import sendings
from submissions.models import Sending
from submissions.web.middleware import Handler, time_of_receipt

logger = logging.getLogger(__name__)

AnyView = TypeVar("AnyView", bound=Callable[..., Any])

CSRF_FIELD = "csrfmiddlewaretoken"
PAGE_FIELD = "page_token"  # forms.js moves the page's token here when a new sign-in has outdated it.
DOUBLE_CLICK = timedelta(
    seconds=5
)  # For so long, a repeat is taken to come from a browser that missed the answer.
SIGN_IN_PAGES = [
    "account_login",
    "account_reauthenticate",
    "account_request_reauthentication_code",
    "confirm_by_provider",
    "mfa_reauthenticate",
]
STATE = "bakeoff.sending"  # A key of `request.META` that no header can set.


@dataclass(frozen=True)
class Answer:
    location: str  # Empty if the answer was a page.
    cookies: dict[str, tuple[str, dict[str, Any]]]  # By name: the value and the attributes.
    browser: str  # The CSRF cookie that came with the request.


@dataclass
class State:
    identity: bytes  # It is never stored.
    is_first: bool = False
    has_acted: bool | None = None  # None leaves it to the response to tell.
    replayed: Answer | None = None

    def derive(self, purpose: str) -> bytes:
        return salted_hmac(purpose, self.identity, algorithm="sha256").digest()

    @property
    def key(self) -> str:
        return self.derive("key").hex()

    @property
    def cipher(self) -> Fernet:
        """An answer can hold a session's cookie, which must not be readable in the database or a backup."""
        return Fernet(base64.urlsafe_b64encode(self.derive("seal")))


def is_from_page(request: HttpRequest) -> bool:
    """Whether this is a form that a page of the site showed. A script need not send a page's token."""
    return request.method == "POST" and len(_page_token(request)) == CSRF_TOKEN_LENGTH


def mark(request: HttpRequest, *, has_acted: bool) -> None:
    """A redirect counts as carried out and a page as refused, unless the view says otherwise here."""
    if state := request.META.get(STATE):
        state.has_acted = has_acted


def answers_with_page(view: AnyView) -> AnyView:
    """For a view whose answer cannot be stored. A double click reaches it again, and `is_repeat` tells it so."""
    view.answers_with_page = True  # type: ignore[attr-defined]
    return view


def is_repeat(request: HttpRequest) -> bool:
    state: State | None = request.META.get(STATE)
    return state is not None and not state.is_first


def seed(request: HttpRequest) -> bytes | None:
    """Unguessable bytes that are the same for each repeat of this sending, and are stored nowhere."""
    state: State | None = request.META.get(STATE)
    return state.derive(f"seed of user {request.user.pk}") if state else None


def leads_to_sign_in(response: HttpResponse) -> bool:
    """Whether the view was turned away, to be opened again after a password is given."""
    target = urlsplit(response.get("Location", ""))
    return "next=" in target.query and target.path in map(reverse, SIGN_IN_PAGES)


class OnceMiddleware:
    """It stands outside the middleware that sets cookies, and reads the body only after the size limit has."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        state: State | None = request.META.get(STATE)
        if state and state.is_first:
            try:
                _settle(request, state, response)
            except OUTAGES as error:  # The sender must still get the answer.
                logger.warning("A form's outcome could not be recorded: %r", error)
        elif state and state.replayed:
            _set_cookies(response, state.replayed)
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., object], *_: object
    ) -> HttpResponse | None:
        if getattr(view, "csrf_exempt", False) or not is_from_page(request):
            return None
        state = request.META[STATE] = State(_identity(request))
        earlier = sendings.claim(state.key)
        if earlier is None:
            state.is_first = True
            return None
        return _answer_repeat(request, state, earlier, getattr(view, "answers_with_page", False))


def _answer_repeat(
    request: HttpRequest, state: State, earlier: Sending, may_reach_view: bool
) -> HttpResponse | None:
    if earlier.answered_at is None:
        unknown = gettext(
            "This form was sent before, and its outcome is not known yet, so it was not carried out again. "
            "Check whether it took effect before you fill it in again."
        )
        messages.warning(request, unknown)
        return HttpResponseRedirect(page_of(request))

    answer = Answer(**json.loads(state.cipher.decrypt(earlier.sealed_answer)))
    is_prompt = time_of_receipt(request) - earlier.answered_at < DOUBLE_CLICK
    # Another site must not be able to hand its own session to a visitor by making them repeat its sign-in.
    if is_prompt and constant_time_compare(answer.browser, _browser(request)):
        if answer.location:
            state.replayed = answer
            return HttpResponseRedirect(answer.location)
        if may_reach_view:
            return None
    messages.warning(request, gettext("This form was sent before, so it was not carried out again."))
    location, _fragment = urldefrag(answer.location)  # A fragment would scroll the message out of sight.
    return HttpResponseRedirect(location or page_of(request))


def page_of(request: HttpRequest) -> str:
    """The path and query of the page that showed the form. Some forms are sent to an address that has no page."""
    referrer = urlsplit(request.headers.get("Referer", ""))
    is_ours = referrer.netloc == request.get_host() and referrer.path.startswith("/")
    if not is_ours or referrer.path.startswith(("//", "/\\")):
        return request.get_full_path()
    return urlunsplit(("", "", referrer.path, referrer.query, ""))


def _settle(request: HttpRequest, state: State, response: HttpResponse) -> None:
    has_acted = state.has_acted
    if has_acted is None:
        has_acted = response.has_header("Location") and not leads_to_sign_in(response)
    if not has_acted:
        sendings.release(state.key)
        return
    cookies = {name: (cookie.value, dict(cookie)) for name, cookie in response.cookies.items()}
    answer = Answer(response.get("Location", ""), cookies, _browser(request))
    sealed = state.cipher.encrypt(json.dumps(asdict(answer)).encode())
    sendings.record_answer(state.key, sealed.decode())


def _set_cookies(response: HttpResponse, answer: Answer) -> None:
    """The browser dropped the first response, with the session and the messages that it brought."""
    for name, (value, attributes) in answer.cookies.items():
        response.cookies[name] = value
        response.cookies[name].update(attributes)


def _identity(request: HttpRequest) -> bytes:
    fields = [field for field in request.POST.lists() if field[0] not in (CSRF_FIELD, PAGE_FIELD)]
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((name, upload.name, digest.hexdigest()))
    described = json.dumps([_page_token(request), request.get_full_path(), sorted(fields), files])
    return hashlib.sha256(described.encode()).digest()


def _page_token(request: HttpRequest) -> str:
    return request.POST.get(PAGE_FIELD) or request.POST.get(CSRF_FIELD, "")


def _browser(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
