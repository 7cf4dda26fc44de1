"""What was typed into a form that was not received waits in the session, and its page shows it again."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext
from django.views.csrf import csrf_failure as default_csrf_failure

from submissions.web.forms import held, once, stale

SESSION_KEY = "unsent"
MOST_PAGES = 3
MOST_CHARACTERS = 250_000  # For each page. The longest form takes about 200,000.
ALSO = "also"  # The hidden field that names each of several panels in one form.
NOT_TYPED = {once.CSRF_FIELD, once.PAGE_FIELD, stale.SHOWN, stale.SEEN, ALSO, "next", "language"}
ACCOUNT_PAGES = ("/accounts/", "/setup/")  # Their forms hold passwords and codes, which are never kept.


@dataclass
class Gone(Http404):
    """A 404 whose cause the visitor may know."""

    title: str
    cause: str


def keep(request: HttpRequest, path: str, posted: QueryDict) -> bool:
    """Says whether it could be kept."""
    fields = {
        name: values for name, values in posted.lists() if name not in (once.CSRF_FIELD, once.PAGE_FIELD)
    }
    size = sum(len(name) + len(value) + 1 for name, values in fields.items() for value in values)
    if size > MOST_CHARACTERS or request.path.startswith(ACCOUNT_PAGES):
        return False
    forget(request, path)
    request.session[SESSION_KEY] = [*request.session.get(SESSION_KEY, []), (path, fields)][-MOST_PAGES:]
    return True


def forget(request: HttpRequest, path: str) -> None:
    if SESSION_KEY in request.session:
        request.session[SESSION_KEY] = [
            (page, kept) for page, kept in request.session[SESSION_KEY] if page != path
        ]


def take(request: HttpRequest) -> QueryDict:
    """What waits for this page, which is then forgotten. Empty if nothing does."""
    posted = QueryDict(mutable=True)
    if request.method != "GET" or "HX-Request" in request.headers:
        return posted
    pages = dict(request.session.get(SESSION_KEY, []))
    if request.path in pages:
        for name, values in pages[request.path].items():
            posted.setlist(name, values)
        forget(request, request.path)
    return posted


def restore(request: HttpRequest, unbound: forms.Form, posted: QueryDict) -> None:
    """Show what was typed, without checking it."""
    for field in unbound:
        widget = field.field.widget
        is_given = not widget.value_omitted_from_data(posted, {}, field.html_name)
        if is_given and not field.is_hidden and not isinstance(field.field, forms.FileField):
            unbound.initial[field.name] = widget.value_from_datadict(posted, {}, field.html_name)
    held.keep(request, unbound, held.uploads(request, posted))


def announce(request: HttpRequest) -> None:
    """Text that is shown again must not be taken for what is stored."""
    messages.warning(request, gettext("What you typed is back in its form, and is not saved yet."))


def typed(posted: QueryDict) -> list[str]:
    """The texts to show for copying, when their form is gone. Ticks and numbers are not worth it."""
    texts = [
        text for name, text in posted.items() if name not in NOT_TYPED and not name.startswith(held.PREFIX)
    ]
    return [text for text in map(str, texts) if text not in ("", "on") and not text.isdecimal()]


class UnsentMiddleware(MiddlewareMixin):
    """Tells the sender of a form that no view took, and why."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Http404) or request.path.startswith(ACCOUNT_PAGES):
            return None
        if isinstance(error, Gone):
            gone = error
        elif once.is_from_page(request):
            cause = gettext("What this form was for has been removed, or is no longer yours to change.")
            gone = Gone(gettext("Nothing was received"), cause)
        else:
            return None
        texts = typed(request.POST) if once.is_from_page(request) else []
        return render(request, "gone.html", {"gone": gone, "typed": texts}, status=404)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if (
            once.leads_to_sign_in(response)
            and once.is_from_page(request)
            and not request.user.is_authenticated
        ):
            return _send_back(request)
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in outdates the token of every open page. Another site's form must not get to fill one of ours."""
    is_ours = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
    if is_ours and once.is_from_page(request) and not request.path.startswith(ACCOUNT_PAGES):
        return _send_back(request)
    return default_csrf_failure(request, reason)


def _send_back(request: HttpRequest) -> HttpResponse:
    once.mark(request, has_acted=False)
    if "HX-Request" in request.headers:
        return HttpResponse(status=401)  # The page stays as it is, and forms.js explains.
    page = once.page_of(request)
    posted = request.POST.copy()
    has_lost_files = not _hold_files(request, posted)
    is_kept = keep(request, urlsplit(page).path, posted)

    if request.user.is_authenticated:
        sentences = [gettext("Nothing was received, because you signed in again after you opened the page.")]
    else:
        sentences = [gettext("Nothing was received, because your session had ended. Sign in again.")]
    if is_kept and typed(posted):
        sentences.append(gettext("What you typed is kept, but you must send it again."))
    if has_lost_files:
        sentences.append(gettext("You must choose the file again."))
    messages.error(request, " ".join(sentences))
    go_back: Callable[[str], HttpResponse] = (
        HttpResponseRedirect if request.user.is_authenticated else redirect_to_login
    )
    return go_back(page)


def _hold_files(request: HttpRequest, posted: QueryDict) -> bool:
    """Ticks each file in `posted`, and says whether all could be held."""
    for name, uploads in request.FILES.lists():
        files = [held.hold(request, upload) for upload in uploads]
        if not all(files):
            return False
        posted.setlist(held.PREFIX + name, [str(file.pk) for file in files if file])
    return True
