"""The table of items to rate. It holds the references, so only organizers get it."""

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from submissions.domain.ratings import to_rate
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import spreadsheet
from submissions.web import lookup


@lookup.for_organizers
def items(request: HttpRequest, viewer: Viewer, task: str, corpus: str) -> StreamingHttpResponse:
    edition = to_rate.ratable_edition(lookup.corpus(viewer, task, corpus))
    if edition is None:
        raise Http404
    name = f"{viewer.bakeoff.slug}-{task}-{corpus}-items.csv"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    content = spreadsheet.stream(to_rate.table(viewer, edition))
    return StreamingHttpResponse(content, "text/csv; charset=utf-8", headers=headers)
