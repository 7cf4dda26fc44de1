"""Which language a page is in: the account's choice, or else the cookie's, or else the browser's."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from submissions.domain.common import languages

ENGLISH_ONLY = ("submissions.web.organizer.", "submissions.web.administrator.")


class LanguageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        if request.user.is_authenticated and (chosen := languages.chosen_by(request.user)):
            translation.activate(chosen)
            request.LANGUAGE_CODE = chosen

    def process_view(self, request: HttpRequest, view: Callable[..., object], *_: object) -> None:
        """Organizers' pages write the log, and programs read the API, so both are in English."""
        is_api = request.resolver_match and request.resolver_match.namespace == "api"
        if is_api or view.__module__.startswith(ENGLISH_ONLY):
            translation.activate(languages.ENGLISH)


@csrf_exempt
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    """A visitor's choice only sets a cookie, so it needs no CSRF token. That lets visitors share cached pages."""
    return _choose_for_account(request) if request.user.is_authenticated else set_language(request)


@csrf_protect
def _choose_for_account(request: HttpRequest) -> HttpResponse:
    language = request.POST.get("language", "")
    if request.user.is_authenticated and language in languages.offered():
        languages.remember(request.user, language, is_chosen=True)
    return set_language(request)
