"""The whole report: each table, plot and paragraph in a file of its own, and two documents that join them."""

from collections.abc import Iterator

from django.template.loader import render_to_string

from submissions.domain.background.jobs import Progress
from submissions.domain.results import overview
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import latex, zips
from submissions.exchange.report import bibliography, plots, prose, tables, team_rows
from submissions.exchange.report.table import Table, markdown
from submissions.models import Reference


class _Documents:
    def __init__(self) -> None:
        self.latex: list[str] = []
        self.markdown: list[str] = []

    def section(self, title: str) -> None:
        self.latex.append(
            rf"\clearpage\section{{{latex.escape(title)}}}" if self.latex else rf"\section{{{title}}}"
        )
        self.markdown.append(f"## {markdown(title)}\n")

    def table(self, table: Table) -> zips.Files:
        self.latex.append(rf"\input{{tables/{table.name}}}")
        self.markdown.append(table.as_markdown())
        return ((f"tables/{name}", content) for name, content in table.files())

    def plot(self, name: str, files: zips.Files) -> zips.Files:
        self.latex.append(rf"\input{{plots/{name}}}")
        self.markdown.append(f"![Scores with their intervals](plots/{name}.svg)\n")
        return ((f"plots/{own}", content) for own, content in files)

    def text(self, name: str, passages: list[tuple[str, list[str]]]) -> Iterator[tuple[str, bytes]]:
        """Each passage is a heading, which may be empty, and its paragraphs."""
        in_latex, in_markdown = [], []
        for heading, paragraphs in passages:
            in_latex += [rf"\paragraph{{{latex.escape(heading)}}}"] * bool(heading) + list(
                map(latex.escape, paragraphs)
            )
            in_markdown += [f"### {markdown(heading)}"] * bool(heading) + list(map(markdown, paragraphs))
        self.latex.append(rf"\input{{{name}}}")
        self.markdown.append("\n\n".join(in_markdown) + "\n")
        yield f"{name}.tex", ("\n\n".join(in_latex) + "\n").encode()
        yield f"{name}.md", self.markdown[-1].encode()


def files(viewer: Viewer, site: str, progress: Progress) -> zips.Files:
    progress.begin("Ranking the runs")
    official, teams, documents = (
        overview.official_tables(viewer),
        overview.Participation(viewer).teams,
        _Documents(),
    )
    tasks = list(tables.by_task(official))
    progress.expect(len(tasks) + 2)

    documents.section("Methods")
    yield from documents.text("methods", [("", prose.methods(official))])
    documents.section("Corpora and participation")
    for own in tasks:
        progress.begin(f"Counting the corpora of {own[0].corpus.task}")
        yield from documents.table(tables.corpora(own))
    yield from documents.table(tables.participants(viewer))
    if found := [table for kind in Reference for own in tasks if (table := tables.references(own, kind))]:
        documents.section("Baselines and toplines")
        for table in found:
            yield from documents.table(table)

    progress.begin("Writing the results")
    for standings in (own for own in official if own.rows):
        table = tables.results(standings)
        documents.section(f"{standings.corpus.full_title}, {standings.track} track")
        yield from documents.table(table)
        yield from documents.plot(table.name, plots.files(standings, table.name))
    if systems := prose.systems(viewer, teams):
        documents.section("Systems")
        yield from documents.text("systems", systems)
    for team in teams:
        yield from (
            (f"teams/{name}", content) for name, content in team_rows.files(viewer, team, official, site)
        )

    entries = [
        bibliography.of_bakeoff(viewer, site),
        *(bibliography.of_team(viewer, team, site) for team in teams),
    ]
    yield "references.bib", "\n".join(entries).encode()
    context = {"title": latex.escape(viewer.bakeoff.title), "body": "\n".join(documents.latex)}
    yield "report.tex", render_to_string("report/report.tex", context).encode()
    yield "report.md", "\n".join([f"# {markdown(viewer.bakeoff.title)}\n", *documents.markdown]).encode()
