"""What organizers can do for one team."""

from datetime import datetime
from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from scoring import File, Refusal
from submissions.domain.organizing import rulings
from submissions.domain.rules import participation, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import next_upload
from submissions.domain.teams import decisions
from submissions.exchange import run_files
from submissions.models import Approval, Entry, Round, Run, Team
from submissions.web.fields import FilesField, MomentField, RoundField, RunIdField, SingleLineField
from submissions.web.forms import organizer_facts, stale, team_facts
from submissions.web.organizer.runs import PublicReasonForm
from submissions.web.organizer.telling import with_mail_to
from submissions.web.pages import Panel
from submissions.web.participant.forms import DeclarationForm


class ReasonForm(forms.Form):
    reason = SingleLineField(max_length=500, help_text="For the team and the log. It is not public.")


class RoundReasonForm(ReasonForm):
    """It asks for the round only where there is a choice."""

    round = RoundField([])
    field_order = ["round"]

    def __init__(self, rounds: list[Round], **options: Any) -> None:
        super().__init__(**options)
        self.fields["round"] = RoundField(rounds, initial=_usual(rounds), disabled=len(rounds) == 1)
        if len(rounds) == 1:
            self.fields["round"].widget = forms.HiddenInput()


class ExtensionForm(RoundReasonForm):
    until = MomentField(label="New deadline")
    field_order = ["round", "until"]


def _usual(rounds: list[Round]) -> str:
    """The official round that opened last, or else the first to come."""
    official = [round for round in rounds if round.is_official] or rounds
    opened = [round for round in official if round.opens_at <= timezone.now()]
    return (opened[-1] if opened else official[0]).slug


class AttemptsForm(ReasonForm):
    entries = forms.TypedChoiceField(label="For")
    round = RoundField([])
    number = forms.IntegerField(label="Extra attempts", min_value=1, max_value=1000, initial=1)
    field_order = ["entries", "round", "number"]

    def __init__(self, entries: list[Entry], **options: Any) -> None:
        super().__init__(**options)
        rounds = entries[0].team.bakeoff.rounds
        self.fields["round"] = RoundField(rounds, initial=_usual(rounds))
        groups = {str(entry.pk): [entry] for entry in entries} | {"all": entries}
        choices = [(str(entry.pk), entry.title) for entry in entries]
        choices.append(("all", "Each of these"))
        self.fields["entries"] = forms.TypedChoiceField(label="For", choices=choices, coerce=groups.get)


class UploadForForm(DeclarationForm, PublicReasonForm):
    place = forms.TypedChoiceField()
    round = RoundField([])
    file = FilesField(label="Run file")
    label = RunIdField(
        help_text="By default the next free letter. A used id replaces that run, unless that one came later."
    )
    received_at = MomentField(
        label="When the file reached you",
        required=False,
        help_text="By default, now. The team's deadline and quota hold by this time, and the note states it.",
    )
    is_automatic = forms.BooleanField(label="The team has affirmed that the run is fully automatic")
    beyond_quota = forms.BooleanField(
        label="Accept it even if the team has no attempt left",
        required=False,
        help_text="The log then says so.",
    )

    field_order = [
        "place",
        "round",
        "file",
        "label",
        "received_at",
        "declaration",
        "is_automatic",
        "beyond_quota",
    ]

    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(**options)
        self.fields["round"] = RoundField(viewer.bakeoff.rounds, initial=_usual(viewer.bakeoff.rounds))
        places = {
            f"{corpus}/{track}": (corpus, track) for corpus, track in participation.corpus_tracks(viewer)
        }
        choices = [("", "")]
        choices += [(key, f"{corpus.full_title}, {track} track") for key, (corpus, track) in places.items()]
        self.fields["place"] = forms.TypedChoiceField(
            label="Corpus and track", choices=choices, coerce=places.get
        )


def panels(request: HttpRequest, viewer: Viewer, team: Team, entries: list[Entry]) -> list[Panel]:
    offered = []
    if team.is_approved:
        if closing := [round for round in viewer.bakeoff.rounds if round.closes_at]:
            offered.append(_extension_panel(viewer, team, closing))
        if extended := [round for round in closing if team.extended_to(round.slug)]:
            offered.append(_end_extension_panel(viewer, team, extended))
        if entries:
            offered.append(_attempts_panel(viewer, team, entries))
        if granted := [entry for entry in entries if any(entry.extra_attempts.values())]:
            offered.append(_take_back_panel(viewer, team, granted))
        offered.append(_upload_panel(request, viewer, team))
    if team.approval != Approval.DECLINED:
        offered.append(_decline_panel(viewer, team))
    return offered


def _extension_panel(viewer: Viewer, team: Team, rounds: list[Round]) -> Panel:
    def extend(round: Round, until: tuple[datetime, str], reason: str) -> None:
        deadline, _zone = until
        decisions.extend(viewer, team, round, deadline, reason)

    usual = viewer.bakeoff.round(_usual(rounds))
    limits = [
        f"In the {round.name} round, at most until {schedule.format_time(longest)}."
        for round in rounds
        if (longest := schedule.longest_extension(round))
    ]
    return Panel(
        "extend",
        partial(ExtensionForm, rounds),
        extend,
        button="Set the deadline",
        done=with_mail_to(team, "The team's deadline is set."),
        title="Grant an extension",
        hint=" ".join([*limits, "Runs that come after the general deadline get a public note."]),
        initial={"until": (team.extended_to(usual.slug), usual.zone_of("closes"))},
        relies_on=[organizer_facts.extension(team)],
    )


def _end_extension_panel(viewer: Viewer, team: Team, rounds: list[Round]) -> Panel:
    return Panel(
        "end_extension",
        partial(RoundReasonForm, rounds),
        partial(decisions.end_extension, viewer, team),
        button="End the extension",
        done=with_mail_to(team, "The general deadline holds for the team again."),
        title="Take the extension back",
        hint="Runs that came under it stay.",
        relies_on=[organizer_facts.extension(team)],
    )


def _take_back_panel(viewer: Viewer, team: Team, entries: list[Entry]) -> Panel:
    return Panel(
        "take_back",
        partial(AttemptsForm, entries),
        partial(decisions.take_back_attempts, viewer),
        button="Take the attempts back",
        done=with_mail_to(team, "The attempts are taken back."),
        title="Take extra attempts back",
        hint="Only those that the team has not used.",
        relies_on=[organizer_facts.extra_attempts(entries)],
    )


def _attempts_panel(viewer: Viewer, team: Team, entries: list[Entry]) -> Panel:
    return Panel(
        "grant",
        partial(AttemptsForm, entries),
        partial(decisions.grant_attempts, viewer),
        button="Grant the attempts",
        done=with_mail_to(team, "The attempts are granted."),
        title="Grant extra attempts",
        relies_on=[organizer_facts.extra_attempts(entries)],
    )


def _upload_panel(request: HttpRequest, viewer: Viewer, team: Team) -> Panel:
    def upload(file: list[File], received_at: tuple[datetime | None, str], **fields: Any) -> Run:
        corpus, track = fields["place"]
        files = run_files.unpack(file, corpus)
        if len(files) > 1:
            raise Refusal("Send one run at a time.")
        for entry in team.entries.filter(corpus=corpus, track=track):
            replaced = next_upload.replaced_by_id(entry, fields["round"], fields["label"])
            stale.require(request, team_facts.others_runs(viewer, replaced))
        moment, _zone = received_at
        return rulings.upload_for(viewer, team, file=files[0], received_at=moment, **fields)

    return Panel(
        "upload",
        partial(UploadForForm, viewer),
        upload,
        button="Upload the run",
        done="The run is received.",
        title="Upload for the team",
        then=lambda run: reverse("organize:run", args=[viewer.bakeoff.slug, run.pk]),
    )


def _decline_panel(viewer: Viewer, team: Team) -> Panel:
    return Panel(
        "decline",
        ReasonForm,
        partial(decisions.decline, viewer, team),
        button="Decline the team",
        done=with_mail_to(team, "The team is declined."),
        title="Decline the team",
        hint="It then gets no data and cannot upload. You can approve it later.",
        relies_on=[organizer_facts.approval(team)],
    )
