"""Shapes, the form for a round, the timeline and the checklist."""

import pytest

from submissions.domain.organizing import corpora
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus
from tests.site.browser import parse, texts
from tests.site.rounds.organizing import (
    ROUNDS,
    SECOND_CORPUS,
    add,
    as_typed,
    change,
    day,
    notices,
    send,
    stored,
)
from tests.site.sending.tab import Tab

HOME = "/b/spring/organize/"


@pytest.fixture
def draft(bakeoff):
    Bakeoff.objects.update(is_published=False)


def missing(organizer):
    return texts(organizer.get(HOME), ".checklist li:not(.done) a")[2:]  # After the call and the rules.


@pytest.mark.parametrize(
    ("chosen", "slugs", "is_withheld"),
    [
        ({}, ["practice", "evaluation", "post"], False),
        ({"shape": "development"}, ["development", "test", "post"], True),
    ],
)
def test_a_new_bakeoff_has_its_shape_and_so_do_later_corpora(stranger, clock, chosen, slugs, is_withheld):
    stranger.user.is_superuser = True
    stranger.user.save()
    send(stranger, "/new/", "create", title="Spring", slug="spring", **chosen)
    assert list(stored()) == slugs
    first_table = texts(stranger.get(ROUNDS), f"#round-{slugs[0]} tbody tr")[2]
    assert first_table.endswith("Never Never") != is_withheld
    send(stranger, HOME + "corpora/", "add", task="ws", title="One", slug="one")
    corpora.add(Viewer(Bakeoff.objects.get(), stranger.user, clock.now), "ws", "two", None, title="Of many")
    assert [corpus.withhold_development for corpus in Corpus.objects.all()] == [is_withheld] * 2


def test_the_development_shape_withholds_the_present_truth_or_changes_nothing(organizer, ann, clock):
    clock.to("training_release", days=1)
    assert ann.get("/b/spring/data/ws/news/development-truth").status_code == 200
    assert "cannot be withheld" in notices(send(organizer, ROUNDS, "start", shape="development"))
    assert "practice" in stored()
    Corpus.objects.get().fetches.all().delete()
    send(organizer, ROUNDS, "start", shape="development")
    assert Corpus.objects.get().withhold_development


def test_runs_take_shapes_off_offer(organizer, ann):
    assert len(parse(organizer.get(ROUNDS).text).select("[name=shape]")) == 4
    ann.submit()
    assert "no other shape has a place" in organizer.get(ROUNDS).text


def test_a_time_keeps_its_zone_and_an_untouched_form_changes_nothing(organizer, bakeoff):
    change(organizer, "evaluation", closes=31, closes_at_zone="Asia/Shanghai")
    assert stored()["evaluation"].closes_at == day(31 - 8 / 24)
    assert "1 Feb 2030, 00:00 Asia/Shanghai" in organizer.get("/b/spring/").text
    logged = bakeoff.log.count()
    assert change(organizer, "evaluation") == "The round is saved."
    assert bakeoff.log.count() == logged
    assert stored()["evaluation"].zone_of("closes") == "Asia/Shanghai"


def test_a_refused_round_keeps_what_was_typed(organizer):
    typed = as_typed(title="Early", slug="early", opens=25, closes="never", scores="at_once", table="never")
    typed |= {
        "opens_at_zone": "Europe/Rome",
        "opens_at": "2030-01-26T10:30",
        "corpus:ws/news": "on",
        "daily": "4",
    }
    tab = Tab(organizer.client, ROUNDS + "new/").send("add", **typed)
    assert "cannot open while the evaluation round holds back scores" in tab.notices
    assert {name: tab.value(name) for name in typed} == typed
    assert "Give the date and the time" in add(organizer, "early", opens="time")
    assert "Choose when" in add(organizer, "early", opens="never")


def test_a_stale_form_keeps_anothers_time_and_corpora(organizer):
    stale = Tab(organizer.client, ROUNDS + "evaluation/change/")
    change(organizer, "evaluation", closes=31, closes_at_zone="Europe/Rome", **{"corpus:ws/news": "on"})
    stale.send("save", table="never")
    round = stored()["evaluation"]
    assert (round.closes_at, round.corpora, round.table) == (day(31 - 1 / 24), ["ws/news"], "never")


def test_the_timeline_can_be_heard_and_agrees_with_who_sees_what(organizer):
    change(organizer, "evaluation", live_share="0.5")
    page = organizer.get(ROUNDS)
    practice, evaluation, _ = (lane["aria-label"] for lane in parse(page.text).select(".timeline [role=img]"))
    assert practice.endswith("The table is public: never.")
    assert "Closes: 31 Jan 2030, 00:00 UTC. A team sees its scores: 10 Feb 2030" in evaluation
    assert texts(page, "#round-evaluation tbody tr") == [
        "The test input Now Never",
        "A team's own evaluation scores on the live share Now Never",
        "A team's own evaluation scores From 10 Feb 2030, 00:00 UTC Never",
        "The live evaluation tables Now Now",
        "The evaluation tables From 20 Feb 2030, 00:00 UTC From 20 Feb 2030, 00:00 UTC",
        "The test truth Never Never",
    ]


def test_the_checklist_holds_corpora_to_their_rounds(organizer, load):
    load(more=SECOND_CORPUS)
    Bakeoff.objects.update(is_published=False)
    send(organizer, ROUNDS, "start", shape="development")
    change(organizer, "development", **{"corpus:ws/web": "on"})
    change(organizer, "test", **{"corpus:ws/web": "on"})
    assert "will have no results: ws/news." in organizer.get(ROUNDS).text
    assert missing(organizer) == [
        "Put “Word segmentation: News” in an official round",
        "Give “Word segmentation: Web” its development truth",
    ]


def test_the_checklist_wants_a_contests_truth_withheld(organizer, draft):
    change(organizer, "practice", closes="test_release")
    assert missing(organizer) == ["Withhold the development truth of “Word segmentation: News”"]


def test_a_small_test_set_is_refused_a_live_share_or_warned_of(organizer, draft):
    assert "each need at least 20" in change(organizer, "evaluation", live_share="0.1")
    assert stored()["evaluation"].live_share is None
    change(organizer, "evaluation", live_share="0.5")
    send(organizer, HOME + "corpora/", "add", task="ws", title="One", slug="one")
    checklist = organizer.get(HOME).text
    assert "will tell few teams apart" in checklist
    assert "needs about 40 sentences" in checklist


def test_removing_a_corpus_never_gives_its_round_all_the_others(organizer, load):
    load(more=SECOND_CORPUS)
    change(organizer, "post", **{"corpus:ws/web": "on"})
    assert "has only this corpus" in notices(send(organizer, HOME + "corpora/ws/web/about/", "delete"))
    change(organizer, "post", **{"corpus:ws/news": "on"})
    send(organizer, HOME + "corpora/ws/web/about/", "delete")
    assert stored()["post"].corpora == ["ws/news"]
