"""The report's BibTeX entries."""

from urllib.parse import quote

from submissions.domain.rules.visibility import Viewer
from submissions.exchange import latex
from submissions.models import Team


def _of_bakeoff(viewer: Viewer, site: str) -> str:
    bakeoff = viewer.bakeoff
    return latex.bibtex(
        key=bakeoff.slug,
        author=f"The organizers of {bakeoff.title}",
        title=f"{bakeoff.title}: official results",
        year=bakeoff.deadline.year,
        url=site + bakeoff.get_absolute_url(),
    )


def _of_team(viewer: Viewer, team: Team, site: str) -> str:
    """The team's system paper, as far as the site knows it."""
    bakeoff = viewer.bakeoff
    name = viewer.name_of(team)
    if team.paper_url and viewer.shows_names():
        url = quote(team.paper_url, safe="%/:?&=#@+,;~")
    else:
        url = site + bakeoff.get_absolute_url()
    return latex.bibtex(
        key=f"{bakeoff.slug}-team-{team.number}",
        author=name,
        title=f"{name} at {bakeoff.title}",
        year=bakeoff.deadline.year,
        url=url,
    )


def write(viewer: Viewer, teams: list[Team], site: str) -> bytes:
    entries = [_of_bakeoff(viewer, site)]
    entries += [_of_team(viewer, team, site) for team in teams]
    return "\n".join(entries).encode()
