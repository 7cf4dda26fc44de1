"""The pages of results on real data, in Chromium: on a phone, in the dark, in print, and under axe-core."""

import io
import re
import zipfile

from playwright.sync_api import expect

from tests.system.people import PASSWORD, Person

PRINTED_WIDTH = {"upright": 703, "across": 1032}  # A4 less its margins, in CSS pixels.


def prints_whole(person, paper):
    size = person.page.viewport_size
    person.page.emulate_media(media="print")
    person.page.set_viewport_size({"width": PRINTED_WIDTH[paper], "height": 1000})
    assert person.page.evaluate("document.documentElement.scrollWidth") == PRINTED_WIDTH[paper]
    expect(person.page.locator("nav").locator("visible=true")).to_have_count(0)
    person.page.emulate_media(media="screen")
    person.page.set_viewport_size(size)


def test_from_the_overview_to_a_runs_errors(embedded, browser, data, tmp_path):
    for folder in ("wnut17", "mixed"):
        embedded.load(data / folder)
    with embedded.serving() as site:
        reader, root = (Person(browser, site.url, name) for name in ("reader", "root"))
        reader.open("/b/wnut17/")
        reader.follow("Results")
        reader.sees("4 more could be first")
        reader.finds_it_readable("overview")
        prints_whole(reader, "upright")

        reader.page.get_by_role("link", name="Open track of").click()
        expect(reader.page.locator(".below-a-line .team")).to_have_text(["drexel_cci"])
        reader.finds_it_readable("standings")
        prints_whole(reader, "across")
        reader.follow("Both together", "Primary runs only")
        assert reader.page.url.endswith("?all_tracks=1&primary=1")

        reader.page.get_by_title("uh_ritual a against flytxt a").click()
        reader.sees("unlikely to be an accident", "the two are not separated", "216 won, 125 lost")
        reader.finds_it_readable("comparison")
        prints_whole(reader, "upright")
        reader.follow("uh_ritual a")
        reader.sees("1–5 of 7", "Entity type", "Wrong boundary", "Cite this run")
        reader.does_not_see("Browse its errors")
        reader.finds_it_readable("run")
        prints_whole(reader, "upright")

        root.open(re.search(r"http\S+/setup/\S+", site.output)[0])
        root.send("Create the account", {"Email": root.email, "Password": PASSWORD})
        root.open(reader.page.url)
        root.follow("Browse its errors", "Wrong type")
        expect(root.page.locator(".quoted")).to_have_count(20)
        root.finds_it_readable("errors")
        prints_whole(root, "upright")
        root.open("/b/wnut17/organize/corpora/ner/emerging/insights/")
        root.press("Inspect the runs")
        root.sees("At least 80% of 7 teams")
        root.finds_it_readable("insights")

        root.follow("Exports")
        root.press("A static copy")
        root.sees("Download wnut17-static.zip")
        root.finds_it_readable("exports")
        zipfile.ZipFile(io.BytesIO(root.download("Download wnut17-static.zip"))).extractall(tmp_path)
        reader.open((tmp_path / "wnut17-static/index.html").as_uri())
        reader.follow("Open track")
        reader.finds_it_readable("static")
        expect(reader.page.locator(".below-a-line")).to_have_css("border-top-width", "2px")
        reader.page.get_by_title("uh_ritual a against flytxt a").click()
        reader.sees("216 won, 125 lost")

        for table in ("qa/xquad-en/open", "sum/cnndm/open", "pos/gsdsimp/closed"):
            root.open(f"/b/mixed/results/{table}/")
            root.page.locator("tbody .team a").first.click()
            root.finds_it_readable(f"run-{table[:2]}")
            root.follow("Browse its errors")
            expect(root.page.locator(".quoted mark").first).to_be_visible()
            root.finds_it_readable(f"errors-{table[:2]}")
    assert reader.faults == root.faults == []
