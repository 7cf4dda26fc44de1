"""A run's page, its errors and comparisons, and who may see how much of each."""

import dataclasses
import json

import pytest
from click.testing import CliRunner

from scoring.cli import main
from submissions.domain.runs import team_actions
from tests import bakeoffs
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.browser import Browser
from tests.site.people import Participant

TRUTH_RELEASE = bakeoffs.START.replace(month=6)


def page(run):
    return f"/b/spring/runs/{run.pk}/"


def comparison(first, second):
    return f"/b/spring/compare/?a={first.pk}&b={second.pk}"


def depth(who, run):
    """The deepest level of a run that someone gets: nothing, its page, its score, a breakdown or its errors."""
    response = who.get(page(run))
    if response.status_code != 200:
        assert who.get(page(run) + "errors/").status_code == who.get(comparison(run, run)).status_code == 404
        return "nothing"
    has_errors = who.get(page(run) + "errors/").status_code == 200
    assert (who.get(comparison(run, run)).status_code == 200) == ("Signature" in response.text)
    levels = {
        "errors": has_errors,
        "breakdown": "Kinds of error" in response.text,
        "score": "Signature" in response.text,
    }
    assert "春天" not in response.text
    return next((level for level, is_shown in levels.items() if is_shown), "page")


def test_an_evaluation_run_opens_step_by_step(ann, bo, organizer, clock, load):
    load(schedule={"truth_release": TRUTH_RELEASE})
    run = ann.submit(run_text(20))

    def depths():
        return [depth(who, run) for who in (ann, bo, Browser(), organizer)]

    clock.to("scores_release", seconds=-1)
    assert depths() == ["page", "nothing", "nothing", "errors"]
    clock.to("results_public", seconds=-1)
    assert depths() == ["breakdown", "nothing", "nothing", "errors"]
    clock.to("results_public")
    assert depths() == ["breakdown", "breakdown", "breakdown", "errors"]
    clock.now = TRUTH_RELEASE
    assert depths() == ["errors", "breakdown", "breakdown", "errors"]
    assert "<mark>春天</mark>" in ann.get(page(run) + "errors/").text


def test_a_post_run_has_only_whole_corpus_figures_while_the_truth_is_hidden(
    ann, organizer, clock, load, client
):
    load(schedule={"truth_release": TRUTH_RELEASE})
    official = ann.submit(run_text(20))
    clock.to("results_public")
    run = ann.submit(run_text(19), "post")
    assert [depth(who, run) for who in (ann, client, organizer)] == ["score", "score", "errors"]
    assert ["1 won" in who.get(comparison(run, official)).text for who in (ann, organizer)] == [False, True]
    clock.now = TRUTH_RELEASE
    assert [depth(who, run) for who in (ann, client)] == ["errors", "breakdown"]


@pytest.mark.parametrize(
    ("withheld", "expected"), [(False, ["errors", "nothing"]), (True, ["score", "score"])]
)
def test_a_practice_run_shows_its_errors_unless_the_truth_is_withheld(ann, bo, load, withheld, expected):
    load(corpus={"withhold_development": withheld})
    run = ann.submit(DEVELOPMENT.replace("河水", "河 水"), "practice")
    assert [depth(who, run) for who in (ann, bo)] == expected


def test_a_run_that_no_table_lists_is_not_public(ann, bo, clock, client):
    superseded = ann.submit()
    withdrawn = ann.submit()
    team_actions.withdraw(withdrawn, clock.now)
    barred = bo.submit()
    bo.do(bo.page + "terms", "declare")
    clock.to("results_public")
    assert [depth(client, run) for run in (superseded, withdrawn, barred)] == ["nothing"] * 3

    cited = ann.submit(round="post")
    ann.submit(round="post")
    assert "Superseded" in client.get(page(cited)).text
    [(_, [opponent])] = client.get(page(cited)).context["opponents"].groups
    assert opponent.round == "post"


def test_a_team_compares_its_practice_runs_and_gets_the_commands_figures(ann, tmp_path):
    texts = [DEVELOPMENT.replace("河水", "河 水", wrong) for wrong in (1, 4)]
    runs = [ann.submit(text, "practice", label) for text, label in zip(texts, "ab", strict=True)]
    assert ann.get(page(runs[0])).context["opponents"].groups == [("Your runs", runs[1:])]
    response = ann.get(comparison(*runs))
    for part in ("cannot be separated", "p, uncorrected", "3 won, 0 lost, 7 tied"):
        assert part in response.text

    for name, text in zip("abt", [*texts, DEVELOPMENT], strict=True):
        (tmp_path / name).write_text(text)
    command = ["score", "ws", "--json", "--truth", *(str(tmp_path / name) for name in "tab")]
    [offline] = json.loads(CliRunner().invoke(main, command).stdout)["comparisons"]
    online = json.loads(json.dumps(dataclasses.asdict(response.context["compared"].figures)))
    assert online == {key: offline[key] for key in online}


def test_the_comparison_gives_the_tables_verdict_too(ann, bo, clock, client):
    runs = [ann.submit(), bo.submit(run_text(30))]
    clock.to("results_public")
    for pair in (runs, runs[::-1]):
        assert client.get(comparison(*pair)).context["compared"].is_separated


@pytest.mark.parametrize("query", ["", "a=1", "a=x&b=y", "a=%C2%B2&b=1", f"a={10**30}&b=1"])
def test_a_faulty_address_is_404(organizer, query):
    assert organizer.get(f"/b/spring/compare/?{query}").status_code == 404


def test_runs_on_different_data_are_not_compared(ann, organizer):
    response = organizer.get(comparison(ann.submit(), ann.submit(DEVELOPMENT, "practice")))
    assert response.status_code == 400
    assert "cannot be compared" in response.text


def test_a_rare_confusion_is_only_for_those_who_hold_the_truth(load, clock, client, stranger):
    truth = "id,label\n" + "".join(f"{number},{'abc'[number % 3]}\n" for number in range(30))
    bakeoff = load(truth=truth, corpus={"task": "label", "training": None, "development": None}).bakeoff
    bakeoff.organizers.add(stranger.user)
    run = Participant("ann", bakeoff).submit(truth.replace(",a\n", ",b\n").replace(",c\n", ",a\n", 1))
    clock.to("results_public")
    confusions = [who.get(page(run)).context["breakdown"].confusions for who in (stranger, client)]
    assert confusions == [[("a", "b", 10), ("c", "a", 1)], [("a", "b", 10)]]


def test_a_correction_changes_the_analysis_at_once(ann, organizer, load):
    run = ann.submit(run_text(20))
    assert organizer.get(page(run)).context["breakdown"].kinds[0][2] == 20
    load(truth=run_text(5))
    assert organizer.get(page(run)).context["breakdown"].kinds[0][2] == 15


def test_the_citation_keeps_a_teams_name_as_text(load, clock, client):
    [number] = load(runs=[{"team": r"R&D_{1 \x 100% <b>", "text": run_text()}]).run_ids
    clock.to("results_public")
    response = client.get(f"/b/spring/runs/{number}/")
    bibtex = response.context["citation"].bibtex
    assert (
        r"author = {{R\&D\_\textbraceleft{}1 \textbackslash{}x 100\% \textless{}b\textgreater{}}}," in bibtex
    )
    assert f"url = {{http://testserver/b/spring/runs/{number}/}}" in bibtex
    assert "<b>" not in response.text


def test_site_numbers_hold_on_every_page_of_results(load, clock, client):
    bakeoff = load(more="anonymous = true").bakeoff
    people = [Participant(name, bakeoff) for name in ("zelkova", "alder")]
    runs = [person.submit(run_text(10 * rank)) for rank, person in enumerate(people)]
    people[0].do(page(runs[0]) + "edit/", "declare", declaration="The zelkova lexicon.")
    people[0].do(
        "/b/spring/team/details/", "save", name="zelkova", description="zelkova", paper_url="zelkova.org"
    )
    clock.to("results_public")
    for address in [*map(page, runs), comparison(*runs), "/b/spring/results/"]:
        text = client.get(address).text
        assert "Site 1" in text, address
        assert "zelkova" not in text, address
