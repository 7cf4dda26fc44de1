"""Boards by forms and by manifests."""

import pytest

from scoring import Refusal
from submissions.domain.organizing import boards
from submissions.domain.rules.boards import weights_of
from submissions.exchange import loading
from submissions.models import Board, Corpus
from tests.site.boards.conftest import CORPORA
from tests.site.boards.test_tables import PAGE, rank_by_an_error
from tests.site.exchange.steps import everything, refused
from tests.site.people import Person
from tests.site.steps import work

BOARDS = "/b/spring/organize/boards/"
FORM = {
    "title": "All",
    "combine": "mean",
    "missing": "unranked",
    "corpus:ws/news": "on",
    "corpus:ws/web": "on",
}
SHORTER = {"truth": "shorter.txt"}


@pytest.fixture
def empty(three, tmp_path):
    """The three corpora, without runs."""
    (tmp_path / "shorter.txt").write_text("鸟 在 唱歌 。\n" * 10)
    return lambda board=None, **settings: three(board, wrong={}, **settings)


@pytest.fixture
def organizer(empty):
    person = Person("organizer")
    empty(web=SHORTER).organizers.add(person.user)
    return person


def weights():
    return {str(corpus): weight for corpus, weight in weights_of(Board.objects.get()).items()}


def test_an_organizer_adds_edits_and_removes_a_board(organizer, client):
    listing = organizer.do(BOARDS, "add", slug="all", **FORM, **{"weight:ws/web": "0.5"})
    assert f'href="{PAGE}"' in listing.text
    assert weights() == {"ws/news": 1, "ws/web": 0.5}
    assert "No run has been scored" in client.get(PAGE).text

    organizer.do(BOARDS + "all/", "save", **FORM | {"title": "Texts", "corpus:ws/talk": "on"})
    assert weights() == dict.fromkeys(CORPORA, 1)
    assert "Texts" in client.get(PAGE).text

    organizer.do(BOARDS + "all/", "delete")
    assert client.get(PAGE).status_code == 404
    log = organizer.get("/b/spring/organize/log/").text
    assert "ws/web (weight 0.5)" in log
    assert "Removed the board" in log


def test_a_refused_board_names_the_cause_and_stores_nothing(organizer):
    rank_by_an_error("talk")
    causes = {
        "at least two corpora": {"corpus:ws/web": ""},
        "ws/web has 10 sentences, and ws/news has 60 sentences": {"parallel": "on"},
        "Combine by the mean of the ranks": {"corpus:ws/talk": "on"},
        "Give a weight above 0": {"weight:ws/web": "0"},
        "Enter a number": {"weight:ws/web": "nan"},
    }
    for cause, fields in causes.items():
        assert cause in organizer.do(BOARDS, "add", slug="all", **FORM | fields).text
    assert not Board.objects.exists()


def test_a_manifests_mistakes_are_named(empty):
    empty()
    causes = {
        "board 1: There is no corpus news. Give TASK/SLUG": {"corpora": ["news", "ws/web"]},
        "each only once": {"corpora": ["ws/web", "ws/web", "ws/talk"]},
        "one weight for each of the 3 corpora": {"weights": [1, 2]},
        "board 1 weights 2": {"weights": [1, -1, 1]},
        "'mean' or 'mean_rank'": {"combine": "median"},
    }
    for cause, keys in causes.items():
        assert cause in refused(empty, board=keys)
    with pytest.raises(Refusal, match=r"board all: .* not parallel"):
        empty({"parallel": True}, web=SHORTER)
    assert Corpus.objects.get(slug="web").edition("test").units == 60


def test_a_load_keeps_what_it_leaves_out_and_undoes_nothing(empty):
    organizer = loading.operator(empty({"weights": [1, 2, 3], "missing": "worst"}))
    before = everything()
    empty({"weights": [1, 2, 3], "missing": "worst"})
    assert everything() == before

    empty({"corpora": ["ws/talk", "ws/web"]})
    board = Board.objects.get()
    assert list(weights().items()) == [("ws/talk", 3), ("ws/web", 2)]
    assert board.missing == "worst"

    boards.change(organizer, board, dict.fromkeys(weights_of(board), 5), title="Renamed")
    cause = refused(empty, board={"corpora": ["ws/talk", "ws/web"], "weights": [5, 2]})
    assert 'board all: title is "Renamed" on the site' in cause
    assert "ws/web on the board all: weight is 5.0 on the site, and 2.0" in cause
    assert "ws/talk" not in cause

    boards.remove(organizer, board)
    assert "board all: the site has deleted it" in refused(empty, board={})


def test_the_preview_of_a_correction_names_the_boards_and_those_that_would_not_fit(organizer):
    organizer.do(BOARDS, "add", slug="all", **FORM)
    web = "/b/spring/organize/corpora/ws/web/"
    previews = [web, "/b/spring/organize/corpora/together/"]
    organizer.do(web, "rank", rank_by="recall")
    work()
    for address in previews:
        assert "The board “All” would follow the new scores" in organizer.get(address).text

    rank_by_an_error("news")
    for address in previews:
        assert "The board “All” would not fit its corpora" in organizer.get(address).text
