"""The steps of the pages' benchmark that need a site's database. They run in a process with its settings."""

from pathlib import Path

import django_tables2 as tables
from django.contrib.auth.models import AnonymousUser
from django.db import connection, transaction
from django.test import RequestFactory
from django.utils import timezone

from bakeoff_site import roles
from benchmarks.site import live_crowd, routes, stand_ins
from benchmarks.site.crowd import TEN_RUNS, Crowd
from benchmarks.tools.timing import seconds
from submissions.domain.results import standings
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import notes
from submissions.management.database import migrate
from submissions.models import Entry
from submissions.web.public.tables import StandingsTable

crowds: dict[str, Crowd] = {}
seed_live = live_crowd.seed
times_of_scores = live_crowd.times_of_scores


def seed(folder: Path, slug: str, teams: int, runs_a_team: int) -> None:
    migrate()
    crowds[slug] = Crowd(folder, slug)
    crowds[slug].add(teams, TEN_RUNS[:runs_a_team])
    stand_ins.settle()
    if connection.vendor == "postgresql":  # As its autovacuum would within a minute.
        connection.cursor().execute("VACUUM ANALYZE")


def web_server(port: int) -> list[str]:
    return roles.command(roles.WEB, "127.0.0.1", port)


def addresses(slug: str) -> list[tuple[str, str]]:
    return routes.addresses(crowds[slug])


def readers(slug: str) -> dict[str, dict[str, str]]:
    return routes.readers(crowds[slug])


@transaction.atomic
def new_score(slug: str) -> None:
    """A team's ranked runs are replaced, so the closed track's tables keep their size and are ranked again."""
    entry = Entry.objects.get(corpus=crowds[slug].corpus, track="closed", team__number=2)
    crowds[slug].add_runs([(entry, round, "a") for round in ("evaluation", "post")])
    stand_ins.settle(entry)


def new_ruling(slug: str) -> None:
    """An organizer's note on a run. No table may trail it, so each is ranked afresh."""
    entry = Entry.objects.get(corpus=crowds[slug].corpus, track="closed", team__number=2)
    notes.add(entry.runs.filter(round="evaluation").latest("pk"), "It came late.")


def default_rendering(slug: str, rows: int) -> float:
    """The time that django-tables2's own template and columns take for the table's cells, already formatted."""
    viewer = Viewer(crowds[slug].bakeoff, AnonymousUser(), timezone.now())
    table = standings.find(viewer, viewer.corpora[0], "closed", "evaluation")
    assert table and len(table.rows) >= rows
    columns = [bound.column for bound in StandingsTable(table, "").columns]
    records = [
        {f"c{place}": column.show(row) for place, column in enumerate(columns)} for row in table.rows[:rows]
    ]
    plain = type("Plain", (tables.Table,), {name: tables.Column() for name in records[0]})
    request = RequestFactory().get("/")
    return seconds(lambda: plain(records).as_html(request), 15)
