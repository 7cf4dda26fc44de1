"""The order in which teams are listed, and the address of each one's public page."""

import hashlib
from typing import NamedTuple

from django.utils.text import slugify

from submissions.domain.caching import stamps, until_changed
from submissions.domain.common.ordering import natural
from submissions.domain.rules.visibility import Viewer
from submissions.models import Team

BYTES_PER_TEAM = 300  # An estimate of memory.


class _Directory(NamedTuple):
    positions: dict[int, int]  # By the team's id.
    ids: dict[str, int]  # By the key of its address.


def address_key(team: Team, shows_names: bool) -> str:
    """Made of what pages call the team, so it tells neither a hidden name nor when the team registered."""
    if not shows_names:
        return slugify(team.site_name)
    return hashlib.sha256(team.name.encode()).hexdigest()[:16]  # A name may have any characters.


def in_order(viewer: Viewer, team_ids: list[int]) -> list[int]:
    """By the names that pages show."""
    positions = _directory(viewer, viewer.shows_names()).positions
    return sorted(team_ids, key=lambda team_id: positions.get(team_id, len(positions)))


def fetch(viewer: Viewer, team_ids: list[int]) -> list[Team]:
    """In the given order."""
    teams = viewer.bakeoff.teams.in_bulk(team_ids)
    return [teams[team_id] for team_id in team_ids if team_id in teams]


def find(viewer: Viewer, key: str) -> Team | None:
    """Where site numbers have given way to names, the pages show both, and the old addresses still work."""
    bakeoff = viewer.bakeoff
    team_id = _directory(viewer, viewer.shows_names()).ids.get(key)
    if team_id is None and bakeoff.anonymous:
        team_id = _directory(viewer, shows_names=False).ids.get(key)
    return bakeoff.teams.filter(pk=team_id).first() if team_id else None


def _directory(viewer: Viewer, shows_names: bool) -> _Directory:
    bakeoff = viewer.bakeoff

    def compute() -> _Directory:
        teams = list(Team.objects.filter(bakeoff=bakeoff.pk).only("name", "number"))
        teams.sort(key=lambda team: natural(team.name if shows_names else team.site_name))
        positions = {team.pk: position for position, team in enumerate(teams)}
        return _Directory(positions, {address_key(team, shows_names): team.pk for team in teams})

    return until_changed.get_or_compute(
        compute,
        stamps.scopes(viewer.corpora, []),
        "team directory",
        bakeoff.pk,
        shows_names,
        size=lambda directory: len(directory.ids) * BYTES_PER_TEAM,
    )
