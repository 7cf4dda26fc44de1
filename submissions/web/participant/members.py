"""A team's members, and joining one by its invitation."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import members as team_members
from submissions.models import Team
from submissions.web import lookup, pages
from submissions.web.forms import team_facts
from submissions.web.pages import Button


@lookup.for_members
def members(request: HttpRequest, viewer: Viewer, team: Team) -> HttpResponse:
    user = viewer.account
    memberships = team.memberships.select_related("user")
    membership = memberships.get(user=user)
    context = {
        "team": team,
        "members": memberships,
        "membership": membership,
        "invitation": invitation_link(request, team),
    }
    return pages.respond(
        request,
        viewer,
        "participant/members/members.html",
        context,
        Button(
            "remove",
            lambda pk: team_members.remove(lookup.by_id(memberships, pk), user),
            gettext("The member is removed."),
        ),
        Button(
            "contact",
            lambda pk: team_members.make_contact(lookup.by_id(memberships, pk), user),
            gettext("The team has a new primary contact."),
        ),
        Button(
            "renew",
            lambda _: team_members.renew_invitation(team, user),
            gettext("The old link no longer works."),
        ),
        Button(
            "leave",
            lambda _: team_members.remove(membership, user),
            gettext("You have left the team."),
            viewer.bakeoff.get_absolute_url(),
            relies_on=[team_facts.last_member(len(memberships))],
        ),
    )


@never_cache
@login_required
def join(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    viewer, team = lookup.invited_team(request, slug, token)
    button = Button(
        "join",
        lambda _: team_members.join(team, viewer.account),
        gettext("You are in %(team)s.") % {"team": team},
        reverse("team", args=[slug]),
    )
    return pages.respond(request, viewer, "participant/members/join.html", {"team": team}, button)


def invitation_link(request: HttpRequest, team: Team) -> str:
    return request.build_absolute_uri(reverse("join", args=[team.bakeoff.slug, team.invitation]))
