from datetime import datetime

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.rules.visibility import Viewer
from submissions.exchange import exports as domain
from submissions.exchange.exports import Kind
from submissions.web import files, lookup, pages
from submissions.web.pages import Button

ABOUT = {
    Kind.REPORT: (
        "The overview paper's report",
        "Every table as LaTeX, Markdown and CSV, with plots, methods, systems, BibTeX and each team's rows.",
    ),
    Kind.ARCHIVE: (
        "The archive",
        "The whole bakeoff, for another site or for the record. Keep it private: it holds the truth, every run, the "
        "log and the teams' names and addresses.",
    ),
    Kind.STATIC: (
        "A static copy of the public results",
        "Plain files for any web host, with only what a visitor can see. It needs the results to be public.",
    ),
}


@lookup.for_organizers
def exports(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def start(kind: str) -> None:
        if kind not in list(Kind):
            raise Http404
        domain.start(viewer, Kind(kind), files.site_address(request))

    latest = {job.arguments["export"]: job for job in domain.of(viewer.bakeoff)}
    written = {
        kind: datetime.fromisoformat(job.result["written_at"]) for kind, job in latest.items() if job.result
    }
    cards = [(kind, *about, latest.get(kind), written.get(kind)) for kind, about in ABOUT.items()]
    return pages.respond(request, viewer, "organizer/exports.html", {"cards": cards}, Button("export", start))


@require_safe
@lookup.for_organizers
def download(request: HttpRequest, viewer: Viewer, number: int) -> FileResponse:
    job = lookup.by_id(domain.of(viewer.bakeoff), str(number))
    return files.zip_attachment(domain.fetch(viewer, job), domain.name(job))
