import csv
import io
import subprocess
import zipfile

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command
from markdown_it import MarkdownIt

from submissions.exchange.report.documents import Documents
from submissions.exchange.report.table import Emphasis, Table
from submissions.models import Bakeoff
from tests import needs
from tests.site.boards.test_tables import API
from tests.site.browser import among, parse

WIDE = Table(
    name="wide",
    caption="Thirty corpora.",
    header=["Team", *(f"corpus{number}" for number in range(30))],
    rows=[[f"Team_{team}", *(f"0.{team:02}{number:02}" for number in range(30))] for team in range(45)],
    text_columns=1,
    emphasis={(0, 30): Emphasis.BOLD, (44, 12): Emphasis.ITALIC},
    figures_a_part=10,
)


def rendered(markdown):
    return BeautifulSoup(MarkdownIt().enable("table").render(markdown), "html.parser")


@pytest.mark.django_db(transaction=True)
def test_the_report_the_static_copy_and_the_archive_have_the_board(three, client, tmp_path):
    three({"weights": [2, 1, 1], "missing": "worst"})
    shown = client.get(API).json()
    mean = f"{shown['teams'][0]['score']:.4f}"

    call_command("report", "spring", tmp_path / "report")
    tables = tmp_path / "report" / "tables"
    first, *_ = csv.DictReader(io.StringIO((tables / "board-all-closed.csv").read_text("utf-8-sig")))
    assert (first["Team"], first["Mean"], first["news"]) == ("Alder", mean, "1.0000")
    assert r"\textbf{1.0000}" in (tables / "by-corpus-closed.tex").read_text()
    markdown = rendered((tables / "board-all-closed.md").read_text())
    assert [cell.text for cell in markdown.select("em")] == ["0.9876"]
    assert "news is News (weight 2)" in markdown.text

    call_command("static", "spring", tmp_path / "copy")
    page = parse((tmp_path / "copy" / "board-all-closed.html").read_text())
    for link in page.select(".exports a"):
        assert str(shown["teams"][0]["score"]) in (tmp_path / "copy" / link["href"]).read_text()
    assert (tmp_path / "copy" / "by_corpus-closed.html").is_file()

    call_command("archive", "spring", tmp_path / "spring.zip")
    assert any(
        "standings/board-all-closed.csv" in name
        for name in zipfile.ZipFile(tmp_path / "spring.zip").namelist()
    )
    Bakeoff.objects.update(slug="old")
    call_command("load", tmp_path / "spring.zip")
    assert client.get(API).json() == shown


@pytest.mark.no_database
def test_a_wide_table_is_printed_in_parts_and_loses_no_column():
    markdown = rendered(WIDE.as_markdown())
    assert [len(table.select("th")) for table in markdown.select("table")] == [11, 11, 11]
    assert (markdown.strong.text, markdown.em.text) == ("0.0029", "0.4411")
    latex = WIDE.as_latex()
    assert all(cell in latex for row in WIDE.rows for cell in row[1:])
    assert latex.count(r"\label") == 1
    assert WIDE.as_csv().splitlines()[0].count(b",") == 30


@pytest.mark.slow
@pytest.mark.no_database
def test_a_wide_table_compiles(tmp_path):
    documents = Documents()
    (tmp_path / "tables").mkdir()
    for name, content in [*documents.add_table(WIDE), *documents.files("Wide")]:
        (tmp_path / name).write_bytes(content)
    xelatex = [needs.program("xelatex"), "-interaction=nonstopmode", "-halt-on-error", "report"]
    subprocess.run(xelatex, cwd=tmp_path, capture_output=True, timeout=300, check=True)
    assert among((tmp_path / "report.log").read_text(errors="replace"), "Float too large", "Overfull") == []
