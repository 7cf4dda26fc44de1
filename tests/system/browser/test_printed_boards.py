"""Tables with a column for each corpus, on paper."""

import subprocess

import pytest
import tomli_w

from tests import bakeoffs, needs
from tests.system.people import Person

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=25)]

CORPORA = 24
BOARDS = {"upright": 3, "sideways": 7, "in-blocks": CORPORA}  # How many corpora each has.


def write_bakeoff(folder):
    slugs = ["news", *(f"language{number}" for number in range(1, CORPORA))]
    corpora = [
        {"task": "ws", "slug": slug, "title": slug.title(), "truth": "truth.txt"} for slug in slugs[1:]
    ]
    boards = [
        {"slug": name, "title": name, "corpora": [f"ws/{slug}" for slug in slugs[:count]]}
        for name, count in BOARDS.items()
    ]
    runs = [{"team": "Alder", "corpus": slug, "text": bakeoffs.run_text(2)} for slug in slugs]
    manifest = bakeoffs.write_manifest(folder, start=bakeoffs.started_days_ago(60), runs=runs)
    with manifest.open("a") as file:
        for kind, sections in {"corpus": corpora, "board": boards}.items():
            file.writelines(f"\n[[{kind}]]\n{tomli_w.dumps(keys)}" for keys in sections)
    return manifest


def test_no_corpus_is_cut_off(embedded, browser, tmp_path):
    pdftotext = needs.program("pdftotext")
    embedded.load(write_bakeoff(tmp_path / "spring"))
    with embedded.serving() as site:
        reader = Person(browser, site.url, "reader")

        def printed(address):
            """Text that is beyond the sheet's edge is not in the PDF."""
            reader.open(address)
            pdf = reader.page.pdf(format="A4", prefer_css_page_size=True)
            command = [pdftotext, "-raw", "-", "-"]
            return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()

        for name, corpora in BOARDS.items():
            text = printed(f"/b/spring/boards/{name}/closed/")
            score = reader.page.locator(".board tbody .ranking").inner_text()
            assert text.count(score) == corpora + 2, name  # The opening sentence and the mean have it too.
            assert text.count("Alder") == 2, name
        by_team = printed("/b/spring/results/").partition("Runs by team")[2]
        assert f"Language{CORPORA - 1}" in by_team
