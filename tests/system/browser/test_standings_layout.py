"""A long and wide table on paper and on a phone, without JavaScript."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests import bakeoffs, needs
from tests.system.people import PHONE, Person

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=25)]

TEAMS = [f"Unbroken_name_of_a_laboratory_and_its_team_{number}" for number in range(52)]
TYPES = {"wide": 2, "widest": 25}  # The first prints sideways, and the second in blocks.


def write_bakeoff(folder, slug):
    """Each type of entity gives the table a column."""
    sentences = [f"word{number} B-TYPE{number % TYPES[slug]:02}\nrose O\n\n" for number in range(80)]
    runs = [
        {"team": team, "task": "ner", "text": "".join(sentences).replace("rose O", "rose B-TYPE00", wrong)}
        for wrong, team in enumerate(TEAMS)
    ]
    corpus = {"task": "ner", "training": None, "development": None, "language": "en", "encoding": ""}
    start = bakeoffs.started_days_ago(60)
    truth = "".join(sentences)
    return bakeoffs.write_manifest(
        folder / slug, slug=slug, start=start, truth=truth, corpus=corpus, runs=runs
    )


def test_nothing_is_cut_off_on_paper_or_on_a_phone(embedded, browser, tmp_path):
    pdftotext = needs.program("pdftotext")
    for slug in TYPES:
        embedded.load(write_bakeoff(tmp_path, slug))
    with embedded.serving() as site:
        reader = Person(browser, site.url, "reader", java_script_enabled=False)

        def printed():
            """Text that is beyond the sheet's edge is not in the PDF."""
            reader.page.wait_for_load_state()
            pdf = reader.page.pdf(format="A4", prefer_css_page_size=True)
            text = subprocess.run(
                [pdftotext, "-raw", "-", "-"], input=pdf, capture_output=True, check=True
            ).stdout
            return "".join(text.decode().split())

        for slug in TYPES:
            reader.open(f"/b/{slug}/results/ner/news/closed/?primary=1")
            prints_its_part_and_then_all(reader, printed)
        keeps_the_sorted_column_in_sight(reader)


def prints_its_part_and_then_all(reader, printed):
    reader.follow("All columns")
    text = printed()
    for phrase in (
        "Spring bakeoff",
        "News",
        "Closed track, evaluation round",
        "Only the run that counts for each team is listed.",
        "This print holds only rows 1–50 of 52. To print them all, first choose “Show all 52 rows”",
    ):
        assert phrase.replace(" ", "") in text

    reader.follow("Show all 52 rows")
    text = printed()
    assert "holdsonly" not in text
    last_row = reader.page.locator(".standings tbody tr").last
    assert TEAMS[-1] in last_row.inner_text()
    assert TEAMS[-1] in text
    # Most types are perfect in every row, so a column that is cut off lowers this count.
    on_screen = reader.page.locator(".standings").inner_text().count("1.0000")
    assert text.partition("Howtoreadthis")[0].count("1.0000") == 1 + on_screen  # The opening has one more.


def keeps_the_sorted_column_in_sight(reader):
    page = reader.page
    page.set_viewport_size(PHONE)
    reader.open("/b/widest/results/ner/news/closed/")
    for column in ("place", "team", "ranking"):
        cell = page.locator(f".standings tbody .{column}").first.bounding_box()
        assert 0 <= cell["x"] <= PHONE["width"] - cell["width"], column
    reader.follow("All columns")
    for heading in ("F TYPE10", "F TYPE24", "95% interval"):
        page.locator(".standings thead").get_by_role("link", name=heading).press("Enter")
        expect(page.locator("#sorted")).to_have_text(heading)
        expect(page.locator("#sorted")).to_be_in_viewport(ratio=0.99)
        team = page.locator(".standings thead .team").bounding_box()
        assert page.locator("#sorted").bounding_box()["x"] >= team["x"] + team["width"] - 1

    reader.open("/b/widest/results/ner/news/closed/?columns=all&sort=-recall")
    reader.follow("With post runs")
    page.wait_for_load_state()
    heading = page.locator("#sorted").bounding_box()
    team = page.locator(".standings thead .team").bounding_box()
    assert team["x"] + team["width"] - 1 <= heading["x"] <= PHONE["width"] - heading["width"]
    assert page.evaluate("scrollY") == 0
