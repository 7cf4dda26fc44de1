"""The teams, and the page of one."""

from functools import partial

from django import forms
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from submissions.domain.results import team_runs
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import decisions
from submissions.models import Approval, Membership
from submissions.web import lookup, pages
from submissions.web.forms import organizer_facts, stale, team_facts
from submissions.web.organizer import exclusions, team_panels
from submissions.web.pages import Button, Panel
from submissions.web.participant.members import invitation_link


class AddressForm(forms.Form):
    email = forms.EmailField(label="The account's address")


@lookup.for_organizers
def teams(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    all_teams = viewer.bakeoff.teams.all()
    contacts = Membership.objects.filter(is_contact=True).select_related("user")
    with_contact = all_teams.prefetch_related(Prefetch("memberships", contacts, "contacts"))
    pending_first = with_contact.alias(is_settled=~Q(approval=Approval.PENDING)).order_by("is_settled", "pk")
    unverified = decisions.unverified_sign_ups(viewer.bakeoff)
    page = pages.paged(request, pending_first)
    context = {
        "page": page,
        "unverified": unverified.reverse()[: pages.ROWS_A_PAGE],
        "more_unverified": max(0, unverified.count() - pages.ROWS_A_PAGE),
    }

    def approve(pk: str) -> None:
        team = lookup.by_id(all_teams, pk)
        stale.require(request, [organizer_facts.approval(team)])
        decisions.approve(viewer, team)

    activated = "The account is active. Its owner can sign in now."
    return pages.respond(
        request,
        viewer,
        "organizer/teams/teams.html",
        context,
        Button("approve", approve, "The team is approved."),
        Button("verify", partial(decisions.activate, viewer), activated),
        Panel(
            "activate", AddressForm, partial(decisions.activate, viewer), "Activate the account", activated
        ),
        *exclusions.panels(request, viewer),
        facts=[*map(organizer_facts.approval, page), *map(organizer_facts.exclusion, page)],
    )


@lookup.for_organizers
def team(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    team = get_object_or_404(viewer.bakeoff.teams, number=number)
    entries = Viewer.of_team(team, viewer.now).entries
    histories = team_runs.of_entries(viewer, entries)
    context = {
        "team": team,
        "members": team.memberships.select_related("user"),
        "invitation": invitation_link(request, team),
        "histories": histories,
        "deadlines": [
            (round, schedule.team_deadline(team, round)) for round in viewer.bakeoff.rounds if round.closes_at
        ],
        "agreements": team.agreements.select_related("corpus"),
        "log": team.log.all()[: pages.ROWS_A_PAGE],
    }
    approve = Button(
        "approve",
        lambda _: decisions.approve(viewer, team),
        "The team is approved.",
        relies_on=[organizer_facts.approval(team)],
    )
    return pages.respond(
        request,
        viewer,
        "organizer/teams/team.html",
        context,
        approve,
        *team_panels.panels(request, viewer, team, entries),
        facts=team_facts.replaceable_runs(viewer, histories),
    )
