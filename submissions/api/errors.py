"""Every error has one shape, whether the API or Django itself gives it."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, Throttled, ValidationError
from pydantic import BaseModel

from scoring import Refusal
from submissions.domain.runs.intake import NotStored
from submissions.domain.runs.rate_limits import TooOften
from submissions.web import failures
from submissions.web.forms.unsent import Gone

CODES = {
    400: ("refused", "The request cannot be read."),
    401: ("unauthorized", "Send a valid token. You can make one on your account's page."),
    404: ("not_found", "This does not exist, is not yours to see, or is not released yet."),
    405: ("method_not_allowed", "This address does not take that method."),
    408: ("timed_out", "The upload stood still for too long. It used no attempt."),
    413: ("too_large", "The upload is larger than the site's limit. It used no attempt."),
    422: ("invalid", "The request does not fit the schema."),
    429: ("rate_limited", "Too many requests. Wait as long as Retry-After says."),
    503: (
        "unavailable",
        "The site cannot reach its database or its files. Try again: an upload is safe to repeat.",
    ),
    507: (
        "disk_full",
        "The site's disk is full, so this was not received and used no attempt. Try again later.",
    ),
}
DAMAGED = (
    "A file that this needs is lost or damaged on the site, and cannot be used until it is repaired. The site "
    "has reported it to its administrators. If it holds up your work, tell the organizers."
)


class Fault(BaseModel):
    code: str
    message: str
    line: int | None = None  # Of a refused file.


class Error(BaseModel):
    error: Fault


def answers(success: Any, *statuses: int) -> dict[Any, Any]:
    """An operation's responses, for the schema."""
    faults = frozenset(CODES.keys() - {405})  # A wrong method reaches no operation.
    return dict.fromkeys(statuses or [200], success) | {faults: Error}


def response(status: int, message: str = "", line: int | None = None, code: str = "") -> JsonResponse:
    usual_code, usual_message = CODES.get(status, ("error", f"{HTTPStatus(status).phrase}."))
    fault = {"code": code or usual_code, "message": message or usual_message, "line": line}
    answer = JsonResponse({"error": fault}, status=status)
    if status == 401:
        answer["WWW-Authenticate"] = "Bearer"
    return answer


def bad_request(request: HttpRequest, exception: BaseException) -> HttpResponse:
    """Django's handler of what it cannot read, for pages too. A wrong host is refused before `in_one_shape`."""
    page = failures.bad_request(request, exception)
    return response(page.status_code, page.cause) if request.path.startswith("/api/") else page


def install(api: NinjaAPI) -> None:
    @api.exception_handler(Refusal)
    def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
        return response(400, str(refusal), refusal.line)

    @api.exception_handler(Gone)
    def gone(request: HttpRequest, error: Gone) -> HttpResponse:
        return response(404, error.cause)

    @api.exception_handler(NotStored)
    def not_stored(request: HttpRequest, refusal: NotStored) -> HttpResponse:
        return response(507 if refusal.is_disk_full else 503)

    @api.exception_handler(TooOften)
    def too_often(request: HttpRequest, refusal: TooOften) -> HttpResponse:
        answer = response(429, str(refusal))
        answer["Retry-After"] = str(refusal.seconds)
        return answer

    @api.exception_handler(ValidationError)
    def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
        sentences = [f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors]
        return response(422, " ".join(sentences))

    @api.exception_handler(HttpError)
    def failed(request: HttpRequest, error: HttpError) -> HttpResponse:
        if isinstance(error.__cause__, RequestDataTooBig):
            return bad_request(request, error.__cause__)
        answer = response(error.status_code)
        if isinstance(error, Throttled):
            answer["Retry-After"] = str(error.wait)
        return answer


def in_one_shape(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware, for what is refused outside an operation: an unknown address, a size, a method, a crash."""

    def middleware(request: HttpRequest) -> HttpResponse:
        answer = get_response(request)
        if not request.path.startswith("/api/"):
            return answer
        if isinstance(answer, failures.AwaitsRepair):
            answer = response(answer.status_code, DAMAGED, code="damaged")
        elif answer.status_code >= 400 and not isinstance(answer, JsonResponse):
            page = answer
            answer = response(page.status_code, page.cause if isinstance(page, failures.NotTaken) else "")
            for name in {"Allow", "Retry-After"}.intersection(page.headers):
                answer[name] = page[name]
        if "Authorization" in request.headers:
            answer["Cache-Control"] = "private, no-store"
        return answer

    return middleware
