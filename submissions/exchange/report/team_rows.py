"""What one team needs for its system paper."""

from django.utils import translation

from submissions.domain.common.languages import ENGLISH
from submissions.domain.results import overview
from submissions.domain.results.standings import Standings
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import zips
from submissions.exchange.report import bibliography, tables
from submissions.models import Team


def files(viewer: Viewer, team: Team, official: list[Standings], site: str) -> zips.Files:
    name = viewer.name_of(team)
    own = [(table, [row for row in table.rows if row.team == name]) for table in official]
    yield from tables.of_team(f"team-{team.number}", name, own).files()
    entries = [bibliography.of_bakeoff(viewer, site), bibliography.of_team(viewer, team, site)]
    yield f"team-{team.number}.bib", "\n".join(entries).encode()


def write(viewer: Viewer, team: Team, site: str) -> bytes | None:
    """None until the results are public, since the rows have ranks."""
    public = viewer.as_public()
    with translation.override(ENGLISH):
        return (
            zips.write(files(public, team, overview.official_tables(public), site))
            if public.may_see_teams()
            else None
        )
