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
def test_an_entrys_runs_have_their_states_and_actions_on_the_screen(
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
