"""A table that can still change asks for its page again, and names the version that it shows.

`unchanged.py` answers "nothing new" without a view, and `static/refresh.js` keeps the reader's place.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from submissions.domain.rules.visibility import Viewer
from submissions.models import Round
from submissions.web import pages
from submissions.web.public import unchanged

Keep = Callable[[Callable[[], str]], str]  # Draws a part, or gives the one that another reader has drawn.

SECONDS = 15


def can_change(viewer: Viewer, rounds: Iterable[Round], *, is_live: bool) -> bool:
    """Whether runs can still come, or the final table is still to take a live one's place."""
    for round in rounds:
        is_open = viewer.has_come(round.opens_at) and not viewer.has_come(round.closes_at)
        awaits_final = is_live and round.table_at is not None and not viewer.has_come(round.table_at)
        if is_open or awaits_final:
            return True
    return False


def show(
    request: HttpRequest,
    viewer: Viewer,
    page: str,
    part: str,
    context: Mapping[str, Any],
    *,
    refreshes: bool,
    keep: Keep | None = None,
) -> HttpResponse:
    """`part` is the template of what is replaced. The version is a hash of it, and so reveals no hidden change."""
    refreshes = refreshes and not pages.is_for_static_copy(request)
    context = {"viewer": viewer, "bakeoff": viewer.bakeoff, "refreshes": refreshes, **context}
    draw = partial(render_to_string, part, context, request)
    content = keep(draw) if keep and refreshes else draw()
    version = hashlib.sha256(content.encode()).hexdigest()[:32]
    polling = {"part": content, "version": version, "version_header": unchanged.VERSION, "seconds": SECONDS}
    response = pages.show(request, viewer, page, context | polling)
    if refreshes:
        response[unchanged.VERSION] = version
    return response
