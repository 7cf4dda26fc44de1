import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError, call_command

from submissions.domain.runs import team_actions
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.browser import tidy
from tests.site.conftest import Participant

pytestmark = pytest.mark.django_db(transaction=True)


def test_there_is_none_before_the_results_are_public(ann, tmp_path):
    with pytest.raises(CommandError, match="not public yet"):
        call_command("static", "spring", tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_every_link_leads_to_a_file_and_nothing_hidden_is_in_any(load, clock, tmp_path):
    bakeoff = load(more='anonymous = true\nrules = "See [the data](/b/spring/corpora/ws/none/)."').bakeoff
    ann, bo = Participant("zelkova", bakeoff), Participant("yew", bakeoff)
    ann.submit("MARKER\n" + run_text(20))
    ann.submit(DEVELOPMENT, "practice")
    team_actions.withdraw(bo.submit(label="gone"), clock.now)
    bo.submit(run_text(40))
    clock.to("results_public")
    folder = tmp_path / "copy"
    call_command("static", "spring", folder)

    texts = {path: path.read_text() for path in folder.rglob("*") if path.is_file()}
    for path, text in texts.items():
        page = BeautifulSoup(text if path.suffix == ".html" else "", "html.parser")
        for target in [own.get("href") or own["src"] for own in page.select("[href], [src]")]:
            assert target.startswith("#") or (folder / target.partition("#")[0]).is_file(), (
                path.name,
                target,
            )
        assert not page.select("form")
    everything = tidy("".join(texts.values()))
    assert all(
        part in everything for part in ("0.8800", "Site 1 a against Site 2 a", "Kinds of error", '"runs":[')
    )
    assert [
        word
        for word in ("MARKER", "春天", "zelkova", "example.org", "run gone", "practice run a")
        if word in everything
    ] == []
