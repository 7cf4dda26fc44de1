"""Asking for the report, the archive or the static copy, and downloading it."""

from datetime import datetime

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from submissions.domain.rules.visibility import Viewer
from submissions.exchange import exports as export_jobs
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
        export_jobs.start(viewer, Kind(kind), files.site_address(request))

    latest = {job.arguments["export"]: job for job in export_jobs.of(viewer.bakeoff)}
    cards = []
    for kind, (title, about) in ABOUT.items():
        job = latest.get(kind)
        written_at = datetime.fromisoformat(job.result["written_at"]) if job and job.result else None
        cards.append((kind, title, about, job, written_at))
    return pages.respond(request, viewer, "organizer/exports.html", {"cards": cards}, Button("export", start))


@require_safe
@lookup.for_organizers
def download(request: HttpRequest, viewer: Viewer, number: int) -> FileResponse:
    job = lookup.by_id(export_jobs.of(viewer.bakeoff), str(number))
    return files.zip_attachment(export_jobs.fetch(viewer, job), export_jobs.name(job))
