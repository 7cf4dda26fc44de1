from functools import partial

from django.http import Http404, HttpRequest, HttpResponse

from submissions.domain.caching import stamps, until_changed
from submissions.domain.results import standings, truth_audit
from submissions.domain.rules.visibility import Viewer
from submissions.models import Round, Split
from submissions.web import lookup, pages
from submissions.web.pages import Button


@lookup.for_organizers
def insights(request: HttpRequest, viewer: Viewer, task: str, corpus: str) -> HttpResponse:
    found = lookup.corpus(viewer, task, corpus)
    edition, job = found.edition(Split.TEST), truth_audit.latest(found)
    if edition is None:
        raise Http404
    context = {
        "corpus": found,
        "edition": edition,
        "tables": [
            standings.under_edition(viewer, edition, track, Round.EVALUATION)
            for track in viewer.bakeoff.tracks
        ],
        "job": job,
    }
    if job and job.is_done and job.result:
        context |= {
            "result": job.result,
            "is_current": until_changed.get_or_compute(
                partial(truth_audit.is_current, job, edition),
                stamps.scopes([found], [Round.EVALUATION]),
                *("inspection", edition.pk, job.pk, job.due_at),
            ),
            "twins": truth_audit.twins(job),
            "page": pages.paged(request, job.result["suspects"], 20),
        }
    inspect = Button("inspect", lambda _: truth_audit.start(viewer, found), then=request.path)
    return pages.respond(request, viewer, "organizer/insights/insights.html", context, inspect)
