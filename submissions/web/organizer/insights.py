from functools import partial

from django.http import Http404, HttpRequest, HttpResponse

from submissions.domain import changes, remembered, standings
from submissions.domain import insights as domain
from submissions.domain.visibility import Viewer
from submissions.models import Round, Split
from submissions.web import lookup, pages
from submissions.web.pages import Button


@lookup.for_organizers
def insights(request: HttpRequest, viewer: Viewer, task: str, corpus: str) -> HttpResponse:
    found = lookup.corpus(viewer, task, corpus)
    edition, job = found.edition(Split.TEST), domain.latest(found)
    if edition is None:
        raise Http404
    context = {
        "corpus": found,
        "edition": edition,
        "tables": [
            standings.under(viewer, edition, track, Round.EVALUATION) for track in viewer.bakeoff.tracks
        ],
        "job": job,
    }
    if job and job.is_done and job.result:
        context |= {
            "result": job.result,
            "is_current": remembered.value(
                partial(domain.is_current, job, edition),
                changes.scopes([found], [Round.EVALUATION]),
                *("inspection", edition.pk, job.pk, job.due_at),
            ),
            "twins": domain.twins(job),
            "page": pages.paged(request, job.result["suspects"], 20),
        }
    inspect = Button("inspect", lambda _: domain.start(viewer, found), then=request.path)
    return pages.respond(request, viewer, "organizer/insights.html", context, inspect)
