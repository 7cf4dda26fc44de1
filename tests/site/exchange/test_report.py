import csv
import io
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command
from markdown_it import MarkdownIt

from submissions.models import Team
from tests import needs
from tests.bakeoffs import run_text
from tests.site.browser import among
from tests.site.steps import table

pytestmark = pytest.mark.django_db(transaction=True)
NAMES = ["青河大学（臺灣）", r"R&D_{50% #1 $x^2~\input", '=SUM(A1) <b>|</b> `q` "z"', "[1] *a* -- ^^M }"]


@pytest.fixture
def report(load, clock, tmp_path):
    def write(more=""):
        runs = [
            {"team": name, "text": run_text(15 * rank), "track": "closed"} for rank, name in enumerate(NAMES)
        ]
        runs += [
            {"team": f"Team {number}", "text": run_text(number), "track": "open", "declaration": NAMES[1]}
            for number in range(45)
        ]
        load(runs=runs, more=more, corpus={"title": NAMES[3]})
        Team.objects.filter(name__in=NAMES).update(
            affiliation=NAMES[1],
            description=f"{NAMES[1]}\n\n\\end{{document}}\x0c",
            paper_url="https://example.org/a_b{%20",
        )
        clock.to("results_public")
        call_command("report", "spring", tmp_path / "report")
        return tmp_path / "report"

    return write


@pytest.mark.parametrize("font", ["Noto Serif CJK", "A Font That Is Absent"])
@pytest.mark.slow
@pytest.mark.takes(seconds=4)
def test_the_latex_compiles_as_it_is_and_shows_every_name(report, font):
    folder = report()
    source = folder / "report.tex"
    source.write_text(source.read_text().replace("Noto Serif CJK", font))
    xelatex = [needs.program("xelatex"), "-interaction=nonstopmode", "-halt-on-error", "report"]
    for command in (xelatex, [needs.program("bibtex"), "report"], xelatex, xelatex):
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=300
        )
        assert done.returncode == 0, done.stdout[-2000:]
    log = (folder / "report.log").read_text(errors="replace")
    assert among(log, "Missing character", "undefined", "Float too large", "Overfull \\vbox") == []
    printed = subprocess.run(
        [needs.program("pdftotext"), "report.pdf", "-"], cwd=folder, capture_output=True, text=True
    ).stdout
    printed = "".join(printed.split())
    for text in [*NAMES, r"\end{document}", "Team 44", "Holm", "0.8800", "The organizers of Spring bakeoff"]:
        assert "".join(text.split()) in printed, text


def test_the_three_formats_have_the_sites_figures_and_names_stay_text(report):
    folder = report()
    sheet = (folder / "tables/results-ws-news-closed.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [(row["F"], row["95% from"]) for row in rows[:4]] == [
        (f"{run['metrics']['f1']:.4f}", f"{run['intervals']['f1'][0]:.4f}") for run in table()
    ]
    assert [row["Team"] for row in rows] == [
        NAMES[0],
        NAMES[1],
        f"'{NAMES[2]}",
        NAMES[3],
        "Baseline",
        "Topline",
    ]

    html = MarkdownIt().enable("table").render((folder / "report.md").read_text())
    assert set(NAMES) <= {cell.text for cell in BeautifulSoup(html, "html.parser").select("td")}
    plot = ElementTree.parse(folder / "plots/results-ws-news-closed.svg")
    labels = [element.text for element in plot.iter()]
    assert NAMES[2] in labels
    names = {path.stem for path in (folder / "tables").iterdir()}
    assert names == {
        "corpora-ws",
        "participation",
        "baselines-ws",
        "toplines-ws",
        "results-ws-news-closed",
        "results-ws-news-open",
        "sighan2006-ws-news-closed",
        "sighan2006-ws-news-open",
    }


def test_site_numbers_hold_in_the_report(report):
    everything = "".join(path.read_text() for path in report("anonymous = true").rglob("*.*"))
    assert "Site 1" in everything
    assert "青河" not in everything
    assert "example.org" not in everything


def test_a_team_gets_its_own_rows_once_the_results_are_public(ann, bo, clock):
    ann.submit(run_text(20))
    bo.submit()
    clock.to("results_public", seconds=-1)
    assert ann.get("/b/spring/team/rows.zip").status_code == 404
    clock.to("results_public")
    files = zipfile.ZipFile(io.BytesIO(ann.get("/b/spring/team/rows.zip").getvalue()))
    [row] = csv.DictReader(io.StringIO(files.read("team-1.csv").decode("utf-8-sig")))
    assert (row["Place"], row["Could rank"]) == ("2 of 2", "2")
    assert row["Score"] == "0.8800"
    assert row["Best"] == "1.0000"
    assert "@misc{spring-team-1," in files.read("team-1.bib").decode()
