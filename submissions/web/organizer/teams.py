"""The teams, and what organizers can do for one."""

from datetime import datetime
from functools import partial
from typing import Any

from django import forms
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from scoring import File, Refusal
from submissions.domain.organizing import rulings
from submissions.domain.results import team_runs
from submissions.domain.rules import participation, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import decisions
from submissions.exchange import run_files
from submissions.models import Approval, Entry, Membership, Round, Run, Team
from submissions.web import lookup, pages
from submissions.web.fields import Files, Line, Moment, RoundField, RunId
from submissions.web.organizer.runs import PublicReasonForm
from submissions.web.pages import Button, Panel
from submissions.web.participant.forms import DeclarationForm
from submissions.web.participant.members import invitation_link


class AddressForm(forms.Form):
    email = forms.EmailField(label="The account's address")


class ReasonForm(forms.Form):
    reason = Line(max_length=500, help_text="For the team and the log. It is not public.")


class ExtensionForm(ReasonForm):
    until = Moment(label="New deadline", required=False, help_text="Leave it empty to end an extension.")
    field_order = ["until"]


class AttemptsForm(ReasonForm):
    entries = forms.TypedChoiceField(label="For")
    round = RoundField(initial=Round.EVALUATION)
    number = forms.IntegerField(label="Extra attempts", min_value=1, max_value=1000, initial=1)
    field_order = ["entries", "round", "number"]

    def __init__(self, entries: list[Entry], **options: Any) -> None:
        super().__init__(**options)
        groups = {str(entry.pk): [entry] for entry in entries} | {"all": entries}
        choices = [
            *((str(entry.pk), entry.title) for entry in entries),
            ("all", "Each of the team's entries"),
        ]
        self.fields["entries"] = forms.TypedChoiceField(label="For", choices=choices, coerce=groups.get)


class UploadForForm(DeclarationForm, PublicReasonForm):
    place = forms.TypedChoiceField()
    round = RoundField(initial=Round.EVALUATION)
    file = Files(label="Run file")
    label = RunId(help_text="By default the next free letter. A used id replaces that run.")
    received_at = Moment(
        label="When the file reached you",
        required=False,
        help_text="By default, now. The team's deadline and quota hold by this time, and the note states it.",
    )
    is_automatic = forms.BooleanField(label="The team has affirmed that the run is fully automatic")
    field_order = ["place", "round", "file", "label", "received_at", "declaration", "is_automatic"]

    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(**options)
        places = {
            f"{corpus}/{track}": (corpus, track) for corpus, track in participation.corpus_tracks(viewer)
        }
        choices = [
            ("", ""),
            *((key, f"{corpus.full_title}, {track} track") for key, (corpus, track) in places.items()),
        ]
        self.fields["place"] = forms.TypedChoiceField(
            label="Corpus and track", choices=choices, coerce=places.get
        )


@lookup.for_organizers
def teams(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    every = viewer.bakeoff.teams.all()
    contacts = Membership.objects.filter(is_contact=True).select_related("user")
    with_contact = every.prefetch_related(Prefetch("memberships", contacts, "contacts"))
    pending_first = with_contact.alias(is_settled=~Q(approval=Approval.PENDING)).order_by(
        "is_settled", "number"
    )
    unverified = decisions.unverified_sign_ups(viewer.bakeoff)
    context = {
        "page": pages.paged(request, pending_first),
        "unverified": unverified.reverse()[: pages.ROWS_A_PAGE],
        "more_unverified": max(0, unverified.count() - pages.ROWS_A_PAGE),
    }
    activated = "The account is active. Its owner can sign in now."
    return pages.respond(
        request,
        viewer,
        "organizer/teams/teams.html",
        context,
        Button(
            "approve", lambda pk: decisions.approve(viewer, lookup.by_id(every, pk)), "The team is approved."
        ),
        Button("verify", partial(decisions.activate, viewer), activated),
        Panel(
            "activate", AddressForm, partial(decisions.activate, viewer), "Activate the account", activated
        ),
    )


@lookup.for_organizers
def team(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    found = get_object_or_404(viewer.bakeoff.teams, number=number)
    entries = Viewer.of_team(found, viewer.now).entries
    context = {
        "team": found,
        "members": found.memberships.select_related("user"),
        "invitation": invitation_link(request, found),
        "histories": team_runs.of_entries(viewer, entries),
        "deadline": schedule.team_deadline(found),
        "agreements": found.agreements.select_related("corpus"),
        "log": found.log.all()[: pages.ROWS_A_PAGE],
    }
    approve = Button("approve", lambda _: decisions.approve(viewer, found), "The team is approved.")
    return pages.respond(
        request, viewer, "organizer/teams/team.html", context, approve, *_panels(viewer, found, entries)
    )


def _panels(viewer: Viewer, team: Team, entries: list[Entry]) -> list[Panel]:
    bakeoff = viewer.bakeoff

    def upload(file: list[File], received_at: tuple[datetime | None, str], **fields: Any) -> Run:
        files = run_files.unpack(file)
        if len(files) > 1:
            raise Refusal("Send one run at a time.")
        return rulings.upload_for(viewer, team, file=files[0], received_at=received_at[0], **fields)

    extend = Panel(
        "extend",
        ExtensionForm,
        lambda until, reason: decisions.extend(viewer, team, until[0], reason),
        button="Set the deadline",
        done="The team's deadline is set, and the team is told.",
        title="Grant an extension",
        hint=f"At most until the release of scores, {schedule.format_time(bakeoff.scores_release)}. "
        "Runs that come after the general deadline get a public note.",
        initial={"until": (team.extended_to, bakeoff.zones.get("deadline", "UTC"))},
    )
    grant = Panel(
        "grant",
        partial(AttemptsForm, entries),
        partial(decisions.grant_attempts, viewer),
        button="Grant the attempts",
        done="The attempts are granted, and the team is told.",
        title="Grant extra attempts",
    )
    upload_for = Panel(
        "upload",
        partial(UploadForForm, viewer),
        upload,
        button="Upload the run",
        done="The run is received.",
        title="Upload for the team",
        then=lambda run: reverse("organize:run", args=[bakeoff.slug, run.pk]),
    )
    decline = Panel(
        "decline",
        ReasonForm,
        partial(decisions.decline, viewer, team),
        button="Decline the team",
        done="The team is declined, and has been told.",
        title="Decline the team",
        hint="It then gets no data and cannot upload. You can approve it later.",
    )
    offered = [
        (extend, team.is_approved),
        (grant, team.is_approved and entries),
        (upload_for, team.is_approved),
        (decline, team.approval != Approval.DECLINED),
    ]
    return [panel for panel, applies in offered if applies]
