"""Links to a team's public page."""

from django import template
from django.urls import reverse

from submissions.domain.results.teams import listing
from submissions.domain.rules.visibility import Viewer
from submissions.models import Team

register = template.Library()


@register.simple_tag
def team_url(viewer: Viewer, team: Team) -> str:
    return reverse(
        "team_results", args=[viewer.bakeoff.slug, listing.address_key(team, viewer.shows_names())]
    )
