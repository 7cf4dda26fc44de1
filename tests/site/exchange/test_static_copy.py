import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from submissions.domain.runs import team_actions
from submissions.models import Analysis
from submissions.web import pages
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.browser import among, parse, tidy
from tests.site.people import Participant

pytestmark = pytest.mark.django_db(transaction=True)


def test_there_is_none_before_the_results_are_public(ann, tmp_path):
    with pytest.raises(CommandError, match="not public yet"):
        call_command("static", "spring", tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_every_link_leads_to_a_file_and_nothing_hidden_is_in_any(load, clock, tmp_path):
    bakeoff = load(more='anonymous = true\nrules = "See [the data](/b/spring/corpora/ws/none/)."').bakeoff
    ann = Participant("zelkova", bakeoff)
    bo = Participant("yew", bakeoff)
    ann.submit("MARKER\n" + run_text(20))
    ann.submit(DEVELOPMENT, "practice")
    team_actions.withdraw(bo.submit(label="gone"), clock.now)
    bo.submit(run_text(40))
    clock.to("results_public")
    folder = tmp_path / "copy"
    call_command("static", "spring", folder)

    files = {path: path.read_text() for path in folder.rglob("*") if path.is_file()}
    for path, text in files.items():
        if path.suffix != ".html":
            continue
        page = parse(text)
        for link in page.select("[href], [src]"):
            target = link.get("href") or link["src"]
            file_name = target.partition("#")[0]
            assert target.startswith("#") or (folder / file_name).is_file(), (path.name, target)
        assert not page.select("form")
    everything = tidy("".join(files.values()))
    for part in ("0.8800", "Site 1 against Site 2", "Kinds of error", '"runs":['):
        assert part in everything
    assert among(everything, "MARKER", "春天", "zelkova", "example.org", "run gone", "practice run a") == []


def test_analyses_are_fetched_and_stored_for_many_pages_at_once(load, clock, tmp_path):
    load(runs=[{"team": f"Team {number}", "text": run_text(5 * number)} for number in range(1, 7)])
    clock.to("results_public")
    with CaptureQueriesContext(connection) as queries:
        call_command("static", "spring", tmp_path / "copy")
    assert Analysis.objects.filter(state="scored").count() == 6 + 15
    assert sum("submissions_analysis" in query["sql"] for query in queries) < 10


def test_a_table_is_copied_whole_and_once(load, clock, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "ROWS_A_PAGE", 2)
    load(runs=[{"team": f"Team {number}", "text": run_text(5 * number)} for number in range(1, 6)])
    clock.to("results_public")
    call_command("static", "spring", tmp_path / "copy")
    tables = [parse(path.read_text()) for path in (tmp_path / "copy").glob("results-*.html")]
    assert {len(table.select("tbody .team a")) for table in tables} == {0, 5}
    current = [tuple(link.text for link in table.select(".toolbar [aria-current]")) for table in tables]
    assert current.count(("Both together", "Evaluation round")) == 1
