"""The team's own page: registering, entering corpora, and where each entry stands."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from submissions.domain.datasets import downloads
from submissions.domain.mail import scheduled
from submissions.domain.questions.drafts import Drafts
from submissions.domain.results import team_runs
from submissions.domain.rules import agreements, barring
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import batch_upload
from submissions.domain.teams import registration
from submissions.models import Asked, Corpus, Entry, Team
from submissions.web import lookup, pages
from submissions.web.pages import Button, Panel
from submissions.web.participant.forms import DetailsForm
from submissions.web.questions import fields as question_fields
from submissions.web.questions.forms import EnteringForm, RegistrationForm


@never_cache
@login_required
def team(request: HttpRequest, slug: str) -> HttpResponse:
    """Create a team and enter corpora in one step, and later enter more."""
    viewer = lookup.viewer(request, slug)
    team = viewer.team

    @transaction.atomic
    def enter(entries: list[tuple[Corpus, str]], entry_answers: Drafts, **details: Any) -> list[Entry]:
        entering = team or registration.create_team(viewer.bakeoff, viewer.account, now=viewer.now, **details)
        return [
            registration.enter(entering, corpus, track, viewer.now, entry_answers)
            for corpus, track in entries
        ]

    panel = Panel(
        "enter",
        partial(EnteringForm if team else RegistrationForm, viewer),
        enter,
        button=gettext("Enter the ticked corpora") if team else gettext("Create the team"),
        done=gettext("You are entered.") if team else gettext("Your team is registered."),
        then=lambda entries: entries[0].get_absolute_url() if len(entries) == 1 else request.path,
        relies_on=question_fields.facts(viewer, Asked.REGISTRATION, Asked.ENTRY),
    )
    if team is None:
        frozen = registration.why_entries_frozen(Team(bakeoff=viewer.bakeoff), viewer.now)
        return pages.respond(request, viewer, "participant/team/register.html", {"frozen": frozen}, panel)
    accept = Button("accept_all", partial(_accept_all, viewer), gettext("The licences are accepted."))
    context = _team_context(viewer, team) | _data_context(viewer)
    return pages.respond(request, viewer, "participant/team/team.html", context, panel, accept)


@lookup.for_members
def details(request: HttpRequest, viewer: Viewer, team: Team) -> HttpResponse:
    panel = Panel(
        "save",
        DetailsForm,
        partial(registration.update_team, team, viewer.now),
        button=gettext("Save"),
        done=gettext("The team's details are saved."),
        hint=gettext("The name can be changed until the deadline, and the rest at any time."),
        initial=pages.values(team, DetailsForm.base_fields),
        edits=True,
        then=reverse("team", args=[viewer.bakeoff.slug]),
    )
    return pages.respond(
        request, viewer, "participant/form.html", {"title": gettext("Details and system")}, panel
    )


def _accept_all(member: Viewer, versions: str) -> None:
    digests = dict(version.partition(":")[::2] for version in versions.split())
    agreements.accept_licences(member, digests)


def _data_context(member: Viewer) -> dict[str, Any]:
    """The page of a single entry has its licence and its downloads already."""
    corpora = member.entered_corpora
    if len(corpora) < 2:
        return {}
    licences = agreements.unaccepted(member)
    unaccepted = [corpus for under_licence in licences.values() for corpus in under_licence]
    return {
        "has_several_corpora": True,
        "licences": licences.items(),
        "versions": " ".join(f"{corpus}:{agreements.licence_digest(corpus)}" for corpus in unaccepted),
        "has_data": any(downloads.available(member, corpus) for corpus in corpora),
    }


def _team_context(viewer: Viewer, team: Team) -> dict[str, Any]:
    official_rounds = [
        round for round in viewer.bakeoff.official_rounds if any(map(round.covers, viewer.entered_corpora))
    ]
    near_deadlines = [
        (round, deadline)
        for round in (official_rounds if viewer.entries else viewer.bakeoff.official_rounds)
        if (deadline := scheduled.near_deadline(team, round, viewer.now))
    ]
    origin = [team.affiliation, team.country.name]
    return {
        "team": team,
        "origin": ", ".join(str(part) for part in origin if part),
        "histories": team_runs.of_entries(viewer, viewer.entries),
        "near_deadlines": near_deadlines,
        "official_rounds": official_rounds,
        "frozen": registration.why_entries_frozen(team, viewer.now),
        "unanswered": batch_upload.unanswered(viewer),
        "changed": [corpus for corpus in viewer.entered_corpora if downloads.outdated(viewer, corpus)],
        "barred": barring.barred_corpora(team),
    }
