"""The whole report: each table, plot and paragraph in a file of its own, and two documents that join them."""

from submissions.domain.background.jobs import Progress
from submissions.domain.questions import tables as answer_tables
from submissions.domain.results import overview, team_counts
from submissions.domain.results.boards import tables as across_corpora
from submissions.domain.results.standings import Standings
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import zips
from submissions.exchange.report import (
    bibliography,
    board_tables,
    corpus_tables,
    labels,
    move_tables,
    plots,
    prose,
    result_tables,
    team_rows,
)
from submissions.exchange.report.documents import Documents, in_folder
from submissions.models import Reference


def files(viewer: Viewer, site: str, progress: Progress) -> zips.Files:
    progress.begin("Ranking the runs")
    official = overview.official_tables(viewer)
    teams = team_counts.Participation(viewer).teams
    by_task = corpus_tables.by_task(official)
    progress.expect(len(by_task) + 2)

    documents = Documents()
    documents.start_section("Methods")
    yield from documents.add_text("methods", [prose.methods(official)])

    documents.start_section("Corpora and participation")
    for task, task_standings in by_task.items():
        progress.begin(f"Counting the corpora of {task}")
        yield from documents.add_table(corpus_tables.corpora(task_standings))
    yield from documents.add_table(corpus_tables.participants(viewer))
    yield from _baselines_and_toplines(documents, by_task)

    progress.begin("Writing the results")
    boards = across_corpora.official(viewer)
    for table in boards:
        if table.content.rows:
            documents.start_section(board_tables.title(table))
            yield from documents.add_table(board_tables.of(table))
    for standings in official:
        if standings.rows:
            yield from _results(documents, answer_tables.with_answers(viewer, standings))
            if moves := move_tables.of(viewer, standings):
                yield from documents.add_table(moves)

    systems = prose.systems(viewer, teams)
    if systems:
        documents.start_section("Systems")
        yield from documents.add_text("systems", systems)

    for team in teams:
        yield from in_folder("teams", team_rows.files(viewer, team, official, boards, site))
    yield "references.bib", bibliography.write(viewer, teams, site)
    yield from documents.files(viewer.bakeoff.title)


def _baselines_and_toplines(documents: Documents, by_task: dict[str, list[Standings]]) -> zips.Files:
    tables = []
    for kind in Reference:
        for task_standings in by_task.values():
            table = result_tables.references(task_standings, kind)
            if table:
                tables.append(table)
    has_toplines = any(table.name.startswith(Reference.TOPLINE) for table in tables)
    if tables:
        documents.start_section("Baselines and toplines" if has_toplines else "Baselines")
    for table in tables:
        yield from documents.add_table(table)


def _results(documents: Documents, standings: Standings) -> zips.Files:
    table = result_tables.results(standings)
    documents.start_section(labels.title(standings))
    yield from documents.add_table(table)
    yield from documents.add_plot(table.name, plots.files(standings, table.name))
    if table_of_2006 := result_tables.as_in_2006(standings):
        yield from documents.add_table(table_of_2006)
