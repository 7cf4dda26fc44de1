"""What one team needs for its system paper."""

from django.utils import translation

from submissions.domain.common.languages import ENGLISH
from submissions.domain.results import overview
from submissions.domain.results.boards import tables as across_corpora
from submissions.domain.results.boards.tables import BoardTable
from submissions.domain.results.standings import Standings
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import zips
from submissions.exchange.report import bibliography, team_table
from submissions.models import Team


def files(
    viewer: Viewer, team: Team, official: list[Standings], boards: list[BoardTable], site: str
) -> zips.Files:
    name = f"team-{team.number}"
    yield from team_table.of_team(name, viewer.name_of(team), official, boards).files()
    yield f"{name}.bib", bibliography.write(viewer, [team], site)


def write(viewer: Viewer, team: Team, site: str) -> bytes | None:
    """The team's files as a zip. None until the results are public, since the rows have ranks."""
    public = viewer.as_public()
    if not public.may_see_teams():
        return None
    with translation.override(ENGLISH):
        return zips.write(
            files(public, team, overview.official_tables(public), across_corpora.official(public), site)
        )
