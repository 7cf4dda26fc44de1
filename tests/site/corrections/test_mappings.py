"""A mapping of types, for every run as a correction or for one run as an extra row."""

import pytest

from scoring import File, Scorer, make_task
from submissions.web import pages
from tests.site.browser import texts
from tests.site.corrections.steps import TAGGED, UNCHANGED_SETTINGS, apply, propose
from tests.site.people import Participant
from tests.site.rounds.test_exports import Kind, exported
from tests.site.steps import table, work

NAMES = "/b/spring/organize/corpora/ner/news/"


@pytest.fixture
def gpe_run(load):
    corpus = {"task": "ner", "training": None, "development": None}
    person = Participant("ann", load(truth=TAGGED.format("LOC") * 20, corpus=corpus).bakeoff)
    return person.submit(TAGGED.format("GPE") * 20)


@pytest.fixture
def chair(gpe_run, stranger):
    gpe_run.entry.corpus.bakeoff.organizers.add(stranger.user)
    return stranger


def test_a_scoring_option_is_corrected_in_the_same_way(chair, clock):
    propose(chair, NAMES, UNCHANGED_SETTINGS | {"option-map": "GPE = LOC"})
    clock.to("results_public")
    assert table(corpus="ner/news")[0]["metrics"]["f1"] == 0.5
    apply(chair, "GPE counts as LOC.", NAMES)
    assert table(corpus="ner/news")[0]["metrics"]["f1"] == 1
    assert 'value="GPE=LOC"' in chair.get(NAMES).text


def test_an_extra_row_is_marked_unranked_and_follows_corrections(gpe_run, chair, clock, client):
    page = f"/b/spring/organize/runs/{gpe_run.pk}/"
    assert "OLD=NEW" in chair.do(page, "map", mapping="GPE", reason="R").text
    chair.do(page, "map", mapping="GPE=LOC", reason="The team followed the LDC's types.")
    work()
    clock.to("results_public")
    official, extra = table(corpus="ner/news")
    assert official["metrics"]["f1"] == 0.5
    assert official["rank"] == 1
    assert official["mapping"] is None
    assert extra["metrics"]["f1"] == 1
    assert extra["rank_range"] is None
    assert extra["mapping"] == {"GPE": "LOC"}
    standings = "/b/spring/results/ner/news/closed/"
    for sort in ("", "f1", "-f1", "-recall"):  # It follows its run, though its score is better.
        page_of_table = client.get(standings, {"sort": sort})
        assert texts(page_of_table, ".standings tbody .ranking") == ["0.5000", "1.0000"]
        assert texts(page_of_table, ".why") == ["Not ranked: the same run with its labels mapped"]
        assert "extra_row" in client.get(standings, {"sort": sort, "format": "csv"}).text.splitlines()[2]
    report = exported(Kind.REPORT)
    [in_report] = [text for name, text in report.items() if name.endswith("results-ner-news-closed.csv")]
    assert in_report.index("0.5000") < in_report.index("1.0000")

    corrected = TAGGED.format("LOC") * 15 + TAGGED.format("ORG") * 5
    propose(chair, NAMES, test_truth=corrected)
    apply(chair, page=NAMES)
    scorer = Scorer(make_task("ner", "", {"map": {"GPE": "LOC"}}), File("t", corrected.encode()))
    assert table(corpus="ner/news")[1]["metrics"] == scorer.score([gpe_run.read()])[0].metrics
    chair.do(page, "unmap")
    assert len(table(corpus="ner/news")) == 1


def test_a_page_that_just_misses_the_extra_score_goes_on_polling(gpe_run, chair, monkeypatch):
    page = f"/b/spring/organize/runs/{gpe_run.pk}/"
    chair.do(page, "map", mapping="GPE=LOC", reason="R")
    respond = pages.respond

    def respond_after_the_job(*arguments, **options):
        work()
        return respond(*arguments, **options)

    monkeypatch.setattr(pages, "respond", respond_after_the_job)
    assert texts(chair.get(page), "[role=status][hx-get]")
    assert "With GPE read as LOC: F 1.0000." in " ".join(texts(chair.get(page), "main p"))
