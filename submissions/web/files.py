"""Files to download, as the pages and the API both give them.

A fetch is noted only after the response is made, since that is when a damaged file is found.
"""

import io
from typing import IO

from django.http import FileResponse, Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from submissions.domain.datasets import downloads
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import kit, zips
from submissions.exchange.questions import sheets
from submissions.exchange.report import team_rows
from submissions.models import Corpus, Run, Team
from submissions.web import pages


def corpus_attachment(request: HttpRequest, viewer: Viewer, corpus: Corpus, key: str) -> FileResponse:
    for offer in downloads.available(viewer, corpus):
        if offer.key == key:
            response = pages.attachment(offer.copy, offer.file_name)
            if request.method == "GET":
                downloads.note_fetch(viewer, corpus, [offer])
            return response
    raise Http404


def kit_attachment(request: HttpRequest, viewer: Viewer, corpus: Corpus) -> StreamingHttpResponse:
    response = _streamed_zip(kit.members(viewer, corpus, site_address(request)), kit.name(corpus))
    kit.note_fetch(viewer, corpus)
    return response


def all_kits_attachment(request: HttpRequest, member: Viewer) -> StreamingHttpResponse:
    response = _streamed_zip(kit.members_of_all(member, site_address(request)), f"{member.bakeoff.slug}-data")
    for corpus in member.entered_corpora:
        kit.note_fetch(member, corpus)
    return response


def team_rows_attachment(request: HttpRequest, viewer: Viewer, team: Team) -> FileResponse:
    data = team_rows.write(viewer, team, site_address(request))
    return zip_attachment(None if data is None else io.BytesIO(data), f"{viewer.bakeoff.slug}-rows")


def answers_attachment(organizer: Viewer) -> StreamingHttpResponse:
    return _streamed_zip(sheets.files(organizer), f"{organizer.bakeoff.slug}-answers")


def run_attachment(run: Run) -> FileResponse:
    return pages.attachment(run, run.file_name or "run.txt")


def zip_attachment(stream: IO[bytes] | None, name: str) -> FileResponse:
    if stream is None:
        raise Http404
    return FileResponse(
        stream, as_attachment=True, filename=f"{name}.zip", content_type="application/octet-stream"
    )


def _streamed_zip(members: zips.Members, name: str) -> StreamingHttpResponse:
    if not members:
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.zip")}
    return StreamingHttpResponse(zips.stream(members), "application/octet-stream", headers=headers)


def site_address(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")
