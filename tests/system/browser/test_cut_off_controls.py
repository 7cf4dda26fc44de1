"""The check that the other walks make on each page, and the page with the most controls in a table."""

import pytest

from tests import bakeoffs
from tests.system import spring
from tests.system.browser.test_main_job import sign_up_and_enter, upload
from tests.system.people import Person

FAR = "<div style='width: 2000px; text-align: right'>{}</div>"
SCROLLING = "<div class='scroll' style='width: 300px; overflow-x: auto'><table><td>{}</table></div>"
SHEET = "<div style='position: absolute; inset: 0'></div>"


@pytest.mark.parametrize(
    ("html", "faults"),
    [
        ("<a href='/'>Go</a> <button>Go</button> <input name='id'>", []),
        (FAR.format("<a href='/'>Go</a>"), ["Go: off screen"]),
        (f"<details><summary>More</summary>{FAR.format('<input name=id>')}</details>", ["id: off screen"]),
        (SCROLLING.format("<button style='width: 400px'>Go</button>"), ["Go: clipped"]),
        (SCROLLING.format(FAR.format("<a href='/'>Sort</a>")), []),
        ("<div style='height: 5px; overflow: hidden'><button>Go</button></div>", ["Go: clipped"]),
        (f"<button>Go</button>{SHEET}", ["Go: covered"]),
    ],
)
def test_the_check_finds_each_kind_of_fault(browser, html, faults):
    reader = Person(browser, "", "reader")
    reader.page.set_content(f"<!DOCTYPE html>{html}")
    assert reader.cut_off_controls() == faults


@pytest.mark.xdist_group("shared_embedded")
def test_an_entrys_actions_are_on_the_screen_and_its_receipt_is_on_paper(
    shared_embedded, unique_name, browser, tmp_path
):
    shared_embedded.load(spring.write(tmp_path, slug=unique_name))
    participant = Person(browser, shared_embedded.url, unique_name)
    sign_up_and_enter(participant, unique_name)
    for label in ("wwwwwww1", "wwwwwww2"):
        participant.page.get_by_role("radio", name="Evaluation").check()
        participant.fill({"Run id": label})
        upload(participant, bakeoffs.run_text(int(label[-1])).encode())
        participant.sees(label, within="#receipt")
    participant.page.reload()
    participant.sees("Make primary", "Withdraw", within=".runs")
    participant.finds_it_readable("entry")

    participant.follow("Evaluation wwwwwww1")
    participant.page.emulate_media(media="print")
    printed = participant.page.locator("body").inner_text()
    assert printed.startswith("Spring bakeoff\n")
    assert "Receipt for evaluation run wwwwwww1" in printed
    assert [words for words in ("Run file", "Test input", "Withdraw") if words in printed] == []
