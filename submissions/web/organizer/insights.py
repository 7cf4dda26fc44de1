"""What the runs say of a corpus: its margins, likely errors in its truth, and near copies among the runs."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse

from submissions.domain.caching import stamps, until_changed
from submissions.domain.results import overview, truth_audit
from submissions.domain.rules.visibility import Viewer
from submissions.models import Split
from submissions.web import lookup, pages
from submissions.web.pages import Button

SUSPECTS_A_PAGE = 20


@lookup.for_organizers
def insights(request: HttpRequest, viewer: Viewer, task: str, corpus: str) -> HttpResponse:
    this_corpus = lookup.corpus(viewer, task, corpus)
    edition = this_corpus.edition(Split.TEST)
    job = truth_audit.latest(this_corpus)
    if edition is None:
        raise Http404
    context = {
        "corpus": this_corpus,
        "edition": edition,
        "tables": overview.official_tables(viewer, this_corpus),
        "job": job,
    }
    if job and job.is_done and job.result:
        context |= {
            "result": job.result,
            "is_current": until_changed.get_or_compute(
                partial(truth_audit.is_current, job, edition),
                stamps.scopes([this_corpus], viewer.bakeoff.official_rounds),
                "inspection",
                edition.pk,
                job.pk,
                job.due_at,
            ),
            "twins": truth_audit.twins(job),
            "page": pages.paged(request, job.result["suspects"], SUSPECTS_A_PAGE),
        }
    inspect = Button("inspect", lambda _: truth_audit.start(viewer, this_corpus), then=request.path)
    return pages.respond(request, viewer, "organizer/insights/insights.html", context, inspect)
