from urllib.parse import quote

from submissions.domain.rules.visibility import Viewer
from submissions.exchange import latex
from submissions.models import Team


def of_bakeoff(viewer: Viewer, site: str) -> str:
    bakeoff = viewer.bakeoff
    title = f"{bakeoff.title}: official results"
    return latex.bibtex(
        bakeoff.slug,
        f"The organizers of {bakeoff.title}",
        title,
        bakeoff.deadline.year,
        site + bakeoff.get_absolute_url(),
    )


def of_team(viewer: Viewer, team: Team, site: str) -> str:
    """Its system paper, as far as the site knows it."""
    bakeoff, name = viewer.bakeoff, viewer.name_of(team)
    paper = team.paper_url if viewer.shows_names() else ""
    url = quote(paper, safe="%/:?&=#@+,;~") or site + bakeoff.get_absolute_url()
    return latex.bibtex(
        f"{bakeoff.slug}-team-{team.number}", name, f"{name} at {bakeoff.title}", bakeoff.deadline.year, url
    )
