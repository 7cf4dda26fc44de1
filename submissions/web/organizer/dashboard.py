"""Where a bakeoff stands: what needs the organizers, who can see what, and who did what."""

from typing import Any

from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from submissions.domain.common import sandboxing
from submissions.domain.corrections import upgrade_queue, upgrading
from submissions.domain.datasets import hidden_truth
from submissions.domain.mail import outbox
from submissions.domain.organizing import drafting, visibility_preview
from submissions.domain.rules import participation, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs.programs import failures, turns
from submissions.domain.teams import decisions
from submissions.models import Approval, Edition, Failure, Job, Revision, State
from submissions.web import lookup, pages
from submissions.web.forms import organizer_facts
from submissions.web.pages import Button


@lookup.for_organizers
def dashboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    bakeoff = viewer.bakeoff
    teams_page = pages.paged(request, bakeoff.teams.exclude(approval=Approval.DECLINED).order_by("pk"))
    failed_mail = outbox.failed(bakeoff).defer("body")
    current = Edition.objects.filter(corpus__bakeoff=bakeoff, is_current=True).select_related("corpus")
    context = {
        "stage": schedule.stage(bakeoff, viewer.now),
        "import_job": bakeoff.jobs.filter(kind=Job.Kind.IMPORT).exclude(state=State.DONE).first(),
        "upgrade_jobs": list(upgrade_queue.jobs_of(bakeoff)),  # Read first, or the page could miss their end.
        "upgrading": upgrading.outdated_corpora(bakeoff),
        "page": teams_page,
        "grid": participation.grid(viewer, list(teams_page)),
        "pending": bakeoff.teams.filter(approval=Approval.PENDING).count(),
        "unanswered": bakeoff.inquiries.waiting().aggregate(number=Count("pk"), oldest=Min("asked_at")),
        "unverified": decisions.unverified_sign_ups(bakeoff).count(),
        "failed_mail": failed_mail,
        "mails_failed": failed_mail.count(),
        "revisions": Revision.objects.filter(corpus__bakeoff=bakeoff).select_related("corpus", "job"),
        "warned": current.exclude(warnings=[]),
        "leaking": current.exclude(leaks=[]),
        "leaks": hidden_truth.leaks_in_force(bakeoff),
        **_checklist_context(viewer),
        **_runs_context(viewer),
    }
    draft = [] if bakeoff.is_published else [organizer_facts.others_work(viewer)]
    return pages.respond(
        request,
        viewer,
        "organizer/dashboard/dashboard.html",
        context,
        Button("publish", lambda _: drafting.publish(viewer), "The bakeoff is published.", relies_on=draft),
        Button(
            "delete",
            lambda _: drafting.delete(viewer),
            "The draft is deleted.",
            reverse("home"),
            relies_on=draft,
        ),
        Button(
            "resend", lambda _: decisions.resend_mail(viewer), "The mail will be tried again in a moment."
        ),
    )


def _checklist_context(viewer: Viewer) -> dict[str, Any]:
    steps = [] if viewer.bakeoff.is_published else drafting.checklist(viewer)
    return {
        "steps": steps,
        "not_carried_over": drafting.not_carried_over(viewer.bakeoff) if steps else [],
        "is_ready": all(step.is_done for step in steps),
        "past": [date for date in schedule.milestones(viewer.bakeoff, viewer.now) if date.is_past],
    }


def _runs_context(viewer: Viewer) -> dict[str, Any]:
    bakeoff = viewer.bakeoff
    runs = participation.runs_of(bakeoff).select_related("entry__team", "entry__corpus").order_by("-pk")
    failed_runs = failures.for_organizers(runs).exclude(failure=Failure.REFUSED)
    has_program = turns.corpora_with_scorer().filter(bakeoff=bakeoff).exists()
    without_run = []
    for round in bakeoff.official_rounds:
        entries = participation.entries_without_run(viewer, round)
        without_run.append(
            (round, entries.select_related("team", "corpus").order_by("team_id"), entries.count())
        )
    return {
        "without_run": without_run,
        "undeclared": participation.undeclared_runs(bakeoff),
        "queue": runs.unfinished().aggregate(size=Count("pk"), oldest=Min("received_at")),
        "scored": runs.filter(state=State.DONE).count(),
        "sandbox_problem": sandboxing.problem() if has_program else None,
        "failed_runs": failed_runs,
        "runs_failed": failed_runs.count(),
    }


@require_safe
@lookup.for_organizers
def visibility(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    context = {"groups": visibility_preview.sections(viewer)}
    return pages.show(request, viewer, "organizer/dashboard/visibility.html", context)


@require_safe
@lookup.for_organizers
def log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    context = {"page": pages.paged(request, viewer.bakeoff.log.all())}
    return pages.show(request, viewer, "organizer/dashboard/log.html", context)
