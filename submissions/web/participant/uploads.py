"""Uploading several files or an archive, and asking about each file whose name does not give its entry."""

from functools import partial

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext

from scoring import File, Refusal
from submissions.domain.questions.drafts import Drafts
from submissions.domain.results import team_runs
from submissions.domain.rules import waiting_files
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload, file_names, next_upload
from submissions.exchange import run_files
from submissions.models import Round, Team, Upload, UploadPart
from submissions.web import lookup, pages
from submissions.web.forms import stale, team_facts, unsent
from submissions.web.pages import Panel
from submissions.web.participant.forms import AnswerForm
from submissions.web.questions.forms import RunForm, run_facts


@lookup.for_members
def upload(request: HttpRequest, viewer: Viewer, team: Team) -> HttpResponse:
    def receive(
        file: list[File], round: Round, declaration: str, automatic: bool, label: str, answers: Drafts
    ) -> Upload:
        files = run_files.sent_by(viewer, file)
        replaced = next_upload.replaced_by_names(viewer, files, round)
        stale.require(request, team_facts.others_runs(viewer, replaced))
        return batch_upload.receive(
            viewer, files, round, declaration=declaration, is_automatic=automatic, answers=answers
        )

    histories = team_runs.of_entries(viewer, viewer.entries)
    open_rounds = {allowance.round for history in histories for allowance in history.allowances}
    rounds = [round for round in viewer.bakeoff.rounds if round in open_rounds]
    panel = Panel(
        "upload",
        partial(RunForm, viewer, None),
        receive,
        button=gettext("Upload and score"),
        initial={
            "round": rounds[0].slug if len(rounds) == 1 else None,
            "declaration": next_upload.refused_declaration(viewer),
        },
        then=lambda received: reverse("outcome", args=[viewer.bakeoff.slug, received.pk]),
        relies_on=run_facts(viewer, None),
    )
    context = {
        "histories": histories,
        "rounds": rounds,
        "names": [file_names.example(entry) for entry in viewer.entries],
        "upload_bytes": settings.UPLOAD_BYTES,
    }
    return pages.respond(
        request,
        viewer,
        "participant/uploads/uploads.html",
        context,
        panel,
        facts=team_facts.replaceable_runs(viewer, histories),
    )


@lookup.for_members
def outcome(request: HttpRequest, viewer: Viewer, team: Team, number: int) -> HttpResponse:
    upload = get_object_or_404(team.uploads, pk=number)
    parts = upload.parts.defer("data").select_related("run__entry__corpus__bakeoff")
    posted = request.POST if request.method == "POST" else None
    why_too_late = batch_upload.why_too_late(upload, viewer.now)
    waiting = [] if why_too_late else [part for part in parts if part.waiting_bytes]
    questions = [(part, _answer_form(viewer, part, posted)) for part in waiting]
    checks = [_check_answer(request, viewer, part, form) for part, form in questions]
    if posted is not None and all(checks):
        for part in parts:
            if part not in waiting and posted.get(f"file{part.pk}-entry"):
                messages.warning(request, _why_not_taken(part, why_too_late))
        for part, form in questions:
            _take_answer(viewer, part, form)
        return redirect(request.path)
    typed = unsent.take(request)
    if typed and questions:
        unsent.announce(request)
    for _, form in questions:
        unsent.restore(request, form, typed)
    histories = team_runs.of_entries(viewer, viewer.entries)
    replaced = {team_run.run.pk: team_run.replaced for history in histories for team_run in history.items}
    context = {
        "upload": upload,
        "settled": [(part, replaced.get(part.run_id or 0)) for part in parts if part not in waiting],
        "why_too_late": why_too_late,
        "answer_deadline": waiting_files.answer_deadline(team, upload.in_round),
        "questions": questions,
        "form": next((form for _, form in questions if form.errors), None),
        "seen": stale.seen(team_facts.replaceable_runs(viewer, histories)),
        "histories": histories,
    }
    return pages.show(
        request, viewer, "participant/uploads/outcome.html", context, 200 if posted is None else 400
    )


def _answer_form(viewer: Viewer, part: UploadPart, posted: QueryDict | None) -> AnswerForm:
    initial = {"label": part.label, "declaration": part.declaration}
    return AnswerForm(viewer.entries, data=posted, prefix=f"file{part.pk}", initial=initial)


def _check_answer(request: HttpRequest, viewer: Viewer, part: UploadPart, form: AnswerForm) -> bool:
    if form.is_valid() and (entry := form.entries.get(form.cleaned_data["entry"])):
        replaced = next_upload.replaced_by_id(entry, part.upload.in_round, form.cleaned_data["label"])
        try:
            stale.require(request, team_facts.others_runs(viewer, replaced))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return form.is_valid()


def _why_not_taken(part: UploadPart, why_too_late: str | None) -> str:
    cause = why_too_late if part.waiting_bytes else gettext("Someone has answered for it already.")
    return gettext("Your answer for %(file)s was not taken. %(cause)s") % {
        "file": part.file_name,
        "cause": cause,
    }


def _take_answer(viewer: Viewer, part: UploadPart, form: AnswerForm) -> None:
    answer = form.cleaned_data
    if answer["entry"] == form.LEAVE_OUT:
        batch_upload.leave_out(part)
    elif answer["entry"]:
        entry = form.entries[answer["entry"]]
        batch_upload.answer(viewer, part, entry, answer["label"], answer["declaration"])
