"""From the table of items to a ranking by ratings, and back."""

import json

import pytest

from submissions.models import Corpus, LogEntry, Revision, Run
from tests.site.browser import Browser
from tests.site.corrections.steps import propose
from tests.site.mail.test_notifications import sweep_twice
from tests.site.people import Participant
from tests.site.ratings.conftest import (
    OUTPUT,
    PAGE,
    TRUTH,
    Organizer,
    ratings_of,
    rows_of,
    run,
    with_column,
)


def test_the_downloaded_table_ranks_once_it_has_a_column_more(load_mt, clock):
    load_mt(
        runs=[
            run("=Ash"),
            run("Elm", primary=True),
            run("Elm", id="b"),
            run("Elm", round="post"),
            run("Oak", TRUTH),
        ]
    )
    clock.to("results_public")
    organizer = Organizer()
    items = organizer.download()
    assert rows_of(items)[0] == {
        "team": "'=Ash",
        "run": "a",
        "item": "1",
        "source": '\'=Der Reiher flog, "weit", am Tag 1',
        "reference": "the heron flew far on day 1",
        "output": "the stork flew far on day 1",
    }
    assert [(row["team"], row["run"]) for row in rows_of(items)[::80]] == [
        ("'=Ash", "a"),
        ("Elm", "a"),
        ("Oak", "a"),
    ]

    def errors(row):
        return {"'=Ash": 4 + int(row["item"]) % 2, "Elm": (int(row["item"]) % 3 and 1) or "", "Oak": ""}[
            row["team"]
        ]

    before = organizer.table()
    preview = organizer.rate(with_column(items, "errors (lower is better)", errors))
    assert "4.5000" in preview
    assert "1 primary run has no ratings" in " ".join(preview.split())
    assert "in place of" in organizer.preview("rank", rank_by="errors")
    assert organizer.table() == before

    organizer.apply()
    unranked = {"Elm b": (None, None), "Oak a": (None, None)}
    assert organizer.figures("errors") == {"Elm a": (1, 1), "=Ash a": (2, 4.5), **unranked}
    assert [row["rank_range"] for row in organizer.table()[:2]] == [[1, 1], [2, 2]]
    assert LogEntry.objects.filter(text__contains="Proposed data for mt/news: ratings.csv")
    assert Corpus.objects.get().edition("development").ranking.key == "bleu"

    why = "It has no ratings in errors, so it is not ranked."
    assert why in Browser().get("/b/spring/results/mt/news/closed/").text
    for query in ({"round": "post"}, {"post": "1"}):
        last = organizer.table(**query)[-1]
        assert (last["round"], last["rank"], last["would_rank"], last["notes"]) == ("post", None, None, [why])

    assert "The ratings would be removed." in organizer.preview("remove_ratings")
    organizer.apply()
    assert organizer.table() == before
    organizer.preview("undo")
    organizer.apply()
    assert organizer.figures("errors")["=Ash a"] == (2, 4.5)


def test_a_team_is_told_why_its_run_has_no_figure(load_mt, clock):
    ann = Participant("ann", load_mt(ratings_of(Ash=0, Elm=3), rank_by="da").bakeoff)
    sent = ann.submit(OUTPUT)
    clock.to("scores_release")
    sweep_twice()
    for text in (ann.get(ann.page, {"receipt": sent.pk}).text, ann.mail[-1].body):
        assert "It has no ratings in da, so it is not ranked." in text
        assert "95% interval –" not in text


def test_a_new_table_replaces_the_old_and_an_item_counts_once(load_mt):
    load_mt(ratings_of(Ash=0, Elm=3), rank_by="da")
    organizer = Organizer()
    assert "has no such measure. Add it, or first rank by bleu." in organizer.rate(ratings_of("mqm", Ash=0))
    organizer.rate("team,run,item,da\nash,A,1,1\nAsh,a,1,2\nAsh,a,1,6\nAsh,a,2,7\n")
    organizer.apply()
    assert organizer.figures() == {"Ash a": (1, 5), "Elm a": (None, None)}


def test_runs_with_the_same_file_are_compared_by_their_own_ratings(load_mt):
    load_mt(ratings_of(Ash=0, Elm=3, Oak=9), runs=[run("Ash"), run("Elm"), run("Oak")], rank_by="da")
    organizer = Organizer()
    ash, elm, oak = Run.objects.order_by("pk").values_list("pk", flat=True)
    for first, second, difference in [(ash, elm, -3), (elm, ash, 3), (oak, ash, 9)]:
        compared = organizer.get("/api/v1/bakeoffs/spring/comparison", {"a": first, "b": second}).json()
        assert (compared["difference"], compared["p"]) == (difference, 0.0001)
    assert "11.0000" in organizer.get(f"/b/spring/runs/{oak}/").text
    assert organizer.get(f"/b/spring/runs/{oak}/errors/").status_code == 200


def test_track_and_round_are_named_only_where_they_tell_runs_apart(load_mt):
    load_mt(runs=[run("Ash"), run("Ash", track="open"), run("Ash", round="post")])
    organizer = Organizer()
    items = organizer.download()
    assert items.startswith("team,run,track,item,")
    assert "has 2 runs with the id “a”. Say which is meant in a column track." in organizer.rate(
        ratings_of(Ash=0)
    )

    organizer.rate("team,run,track,round,item,da\nAsh,a,open,,1,5\nAsh,a,closed,,1,6\nAsh,a,,post,1,7\n")
    organizer.apply()
    figures = [organizer.figures(**query)["Ash a"][1] for query in ({"track": "open"}, {}, {"round": "post"})]
    assert figures == [5, 6, 7]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Yew,a,1,,3", "No team called “Yew”"),
        ("Ash,c,1,,3", "The team “Ash” has no run “c”"),
        ("Ash,a,81,,3", "The test set has no item “81”"),
        ("Ash,a,2,,good", "Column “da”: This item has “good”, which is not a number"),
        ("Ash,a,2,a crow flew,3", "This row rates “a crow flew”"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line(load_mt, row, cause):
    load_mt()
    table = f"team,run,item,output,da\nAsh,a,1,The stork flew far on day 1,3\n{row}\n"
    assert f"ratings.csv, line 3: {cause}" in Organizer().rate(table)
    assert not Revision.objects.get().editions.exists()


def test_ratings_stay_with_their_outputs_through_a_correction_of_the_truth(load_mt):
    load_mt(ratings_of(Ash=0, Elm=3), rank_by="da")
    organizer = Organizer()
    preview = propose(organizer, PAGE, {"language": "en", "option-order": 4}, test_truth=OUTPUT)
    assert "references have changed since the ratings were uploaded" in preview.text
    organizer.apply()
    assert organizer.figures() == {"Elm a": (1, 5), "Ash a": (2, 2)}
    assert organizer.figures("bleu")["Ash a"][1] == 100


def test_answers_are_rated_by_their_ids_and_lose_their_ratings_with_them(load):
    def load_questions(numbers):
        asked = [{"id": f"q{n}", "question": f"Which bird is {n}?", "answer": f"heron {n}"} for n in numbers]
        answers = json.dumps({f"q{n}": f"stork {n}" for n in range(3)})
        corpus = {"task": "qa", "language": "en", "encoding": None, "training": None, "development": None}
        load(truth="\n".join(map(json.dumps, asked)), corpus=corpus, runs=[run("Ash", answers, task="qa")])

    load_questions([0, 1, 2])
    organizer, page = Organizer(), PAGE.replace("mt/", "qa/")
    items = organizer.download(page)
    assert items.splitlines()[1] == "Ash,a,q0,Which bird is 0?,heron 0,stork 0"
    organizer.rate(with_column(items, "da", lambda row: 10 ** int(row["item"][1])), page)
    organizer.apply(page)
    assert organizer.figures(corpus="qa/news")["Ash a"][1] == 37

    load_questions([2, 0])
    assert organizer.figures(corpus="qa/news")["Ash a"][1] == 50.5
    assert "has lost 1 rated item, such as “q1”" in organizer.get(page).text


def test_a_task_without_texts_has_no_ratings(organizer):
    page = PAGE.replace("mt/", "ws/")
    assert "ratings" not in organizer.get(page).text.lower()
    assert organizer.get(page + "items.csv").status_code == 404
