"""The pages of results on real data, in Chromium: on a phone, in the dark, in print, and under axe-core."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.system.people import DESKTOP, Person

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=35)]

PRINTED_WIDTH = {"portrait": 703, "landscape": 1032}  # A4 less its margins, in CSS pixels.
COMPARISON = "uh_ritual against flytxt"
COMPARISON_ACROSS_TRACKS = "uh_ritual, open against flytxt, open"


def test_from_the_overview_to_a_runs_errors(embedded, browser, data, tmp_path):
    embedded.load(data / "wnut17")
    embedded.load(data / "mixed")
    with embedded.serving() as site:
        reader = Person(browser, site.url, "reader")
        read_from_the_overview_to_a_run(reader)

        administrator = Person(browser, site.url, "root")
        administrator.become_administrator(site.setup_link)
        browse_the_errors(administrator, reader.page.url)
        inspect_the_truth(administrator)
        read_the_static_copy(reader, export_a_static_copy(administrator, tmp_path))
        for table in ("qa/xquad-en/open", "sum/cnndm/open", "pos/gsdsimp/closed"):
            browse_the_winners_errors(administrator, table)
    assert reader.faults == administrator.faults == []


def prints_whole(person, orientation):
    width = PRINTED_WIDTH[orientation]
    person.page.emulate_media(media="print")
    person.page.set_viewport_size({"width": width, "height": 1000})
    assert person.page_width() == width
    expect(person.page.locator("nav").locator("visible=true")).to_have_count(0)
    person.page.emulate_media(media="screen")
    person.page.set_viewport_size(DESKTOP)


def read_from_the_overview_to_a_run(reader):
    reader.open("/b/wnut17/")
    reader.follow("Results")
    reader.sees("uh_ritual has the best F, 0.4186. Four other teams cannot be separated from it.")
    reader.finds_it_readable("overview")
    prints_whole(reader, "portrait")

    reader.page.get_by_role("link", name=", open track").click()
    expect(reader.page.locator(".below-a-line .team")).to_have_text(["drexel_cci"])
    reader.finds_it_readable("standings")
    prints_whole(reader, "landscape")
    reader.follow("Both together", "With post runs")
    assert reader.page.url.endswith("?all_tracks=1&post=1")

    reader.page.get_by_title(COMPARISON_ACROSS_TRACKS).click()
    reader.sees("uh_ritual and flytxt cannot be separated", "21 pairs at once", "216 won, 125 lost")
    reader.finds_it_readable("comparison")
    prints_whole(reader, "portrait")

    reader.follow("uh_ritual")
    reader.sees("1 of 7", "could rank 1–5", "Entity type", "Wrong boundary", "Cite this run")
    reader.does_not_see("Browse its errors")
    reader.finds_it_readable("run")
    prints_whole(reader, "portrait")


def browse_the_errors(administrator, run_address):
    administrator.open(run_address)
    administrator.follow("Browse its errors", "Wrong type")
    expect(administrator.page.locator(".quoted")).to_have_count(20)
    administrator.finds_it_readable("errors")
    prints_whole(administrator, "portrait")


def inspect_the_truth(administrator):
    administrator.open("/b/wnut17/organize/corpora/ner/emerging/insights/")
    administrator.press("Inspect the runs")
    administrator.sees("At least 80% of 7 teams")
    administrator.finds_it_readable("insights")


def export_a_static_copy(administrator, folder):
    """Returns the path of the copy's first page."""
    administrator.follow("Exports")
    administrator.press("A static copy")
    administrator.sees("Download wnut17-static.zip")
    administrator.finds_it_readable("exports")
    packed = administrator.download("Download wnut17-static.zip")
    zipfile.ZipFile(io.BytesIO(packed)).extractall(folder)
    return folder / "wnut17-static/index.html"


def read_the_static_copy(reader, first_page):
    reader.open(first_page.as_uri())
    reader.follow("Open track")
    reader.finds_it_readable("static")
    expect(reader.page.locator(".below-a-line")).to_have_css("border-top-width", "2px")
    reader.page.get_by_title(COMPARISON).click()
    reader.sees("216 won, 125 lost")


def browse_the_winners_errors(administrator, table):
    task = table.partition("/")[0]
    administrator.open(f"/b/mixed/results/{table}/")
    administrator.page.locator("tbody .team a").first.click()
    administrator.finds_it_readable(f"run-{task}")
    administrator.follow("Browse its errors")
    expect(administrator.page.locator(".quoted mark").first).to_be_visible()
    administrator.finds_it_readable(f"errors-{task}")
