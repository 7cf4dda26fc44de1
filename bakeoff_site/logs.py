"""Log lines, plain or as JSON, with no secret in them.

A request's path can hold a token, as those of invitations and password resets do. So a line gives the route's
pattern in its place.
"""

import copy
import json
import logging
import os
import re
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

from django.http import HttpRequest, HttpResponse
from pythonjsonlogger.json import JsonFormatter

from bakeoff_site import variables

logger = logging.getLogger("bakeoff.request")

SECRETS = ("BAKEOFF_SECRET_KEY", "BAKEOFF_METRICS_TOKEN", "AWS_SECRET_ACCESS_KEY")
ADDRESSES = ("DATABASE_URL", "REDIS_URL", "EMAIL_URL")
SHORT_SECRET = 8  # A shorter one is masked only as a whole word, since it may be part of an ordinary one.
PROBES = ("health", "ready", "metrics")


def is_structured() -> bool:
    return variables.word("BAKEOFF_LOG", ("", "json", "plain"), "json or plain") == "json"


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self.is_structured = is_structured()
        self.json_formatter = JsonFormatter(
            ["levelname", "name", "process", "message"],
            rename_fields={"levelname": "level", "name": "logger", "exc_info": "exception"},
            timestamp="time",
            json_serializer=self._masked_json,
        )
        self.secrets = _secrets_to_mask()

    def format(self, record: logging.LogRecord) -> str:
        record = _naming_our_setting(_without_path(record))
        if self.is_structured:
            return self.json_formatter.format(record)
        return self._masked(super().format(record))

    def _masked_json(self, fields: dict[str, Any], **options: Any) -> str:
        """Each text is masked before JSON escapes it, so a secret with a quote is found and the line stays whole."""
        texts = {name: value for name, value in fields.items() if not isinstance(value, int | float | None)}
        for name in texts.keys() - {"time", "level", "logger"}:
            fields[name] = self._masked(str(texts[name]))
        return json.dumps(fields, **options)

    def _masked(self, text: str) -> str:
        for secret in self.secrets:
            text = secret.sub("[secret]", text)
        return text


def log_requests(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = get_response(request)
        if logger.isEnabledFor(logging.INFO) and _route(request).removeprefix("/") not in PROBES:
            milliseconds = round((time.perf_counter() - start) * 1000)
            fields = {
                "method": request.method,
                "route": _route(request),
                "status": response.status_code,
                "milliseconds": milliseconds,
            }
            logger.info("request", extra=fields)
        return response

    return middleware


def _secrets_to_mask() -> list[re.Pattern[str]]:
    secrets = {variables.text(name) for name in SECRETS}
    secrets |= {variables.text(name) for name in os.environ if name.endswith("_CLIENT_SECRET")}
    for name in ADDRESSES:
        password = urlsplit(variables.text(name)).password or ""
        secrets |= {password, unquote(password)}
    secrets |= {repr(secret)[1:-1] for secret in secrets}  # As an error quotes it.
    longest_first = sorted(filter(None, secrets), key=len, reverse=True)  # One may hold another.
    return [_pattern_of(secret) for secret in longest_first]


def _pattern_of(secret: str) -> re.Pattern[str]:
    literal = re.escape(secret)
    return re.compile(rf"(?<!\w){literal}(?!\w)" if len(secret) < SHORT_SECRET else literal)


def _route(request: HttpRequest) -> str:
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


def _naming_our_setting(record: logging.LogRecord) -> logging.LogRecord:
    """Django's line about a wrong host names a setting that operators cannot reach, and adds a traceback."""
    if record.name != "django.security.DisallowedHost":
        return record
    record = copy.copy(record)
    cause, _, _ = record.getMessage().partition(" You may need to add")
    record.msg = f"{cause} If visitors use this address, set BAKEOFF_URL to it."
    record.args = record.exc_info = record.exc_text = None
    return record


def _without_path(record: logging.LogRecord) -> logging.LogRecord:
    """Django's own lines about a request give its path as an argument, and attach the request."""
    if not hasattr(record, "request"):
        return record
    request = record.request
    record = copy.copy(record)  # Other handlers get the same record.
    delattr(record, "request")
    if isinstance(request, HttpRequest) and isinstance(record.args, tuple):
        path = request.path.encode("unicode_escape").decode()
        record.args = tuple(_route(request) if argument == path else argument for argument in record.args)
    return record
