"""A comparison has one verdict, which is the table's, and any run can be chosen for it."""

from itertools import permutations

from submissions.domain.results import opponents
from submissions.models import Run
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS
from tests.site.browser import parse, texts

COMPARE = "/b/spring/compare/"


def number(team, **fields):
    return Run.objects.get(entry__team__name=team, **fields).pk


def test_the_verdict_is_the_tables_and_a_disagreement_is_explained(finished, client):
    wrong = {"A": 0, "B": 6, "C": 7, "D": 8, "E": 9, "F": 60}
    finished(wrong)
    matrix = [row.select("td") for row in parse(client.get(RESULTS).text).select(".matrix tbody tr")]
    corrected = []
    for (row, first), (column, second) in permutations(enumerate(wrong), 2):
        page = client.get(f"{COMPARE}?a={number(first)}&b={number(second)}")
        sign = matrix[row][column].get_text(strip=True)[0]
        expected = {
            "▲": f"{first} is significantly better than {second}.",
            "▼": f"{second} is significantly better than {first}.",
        }
        assert texts(page, ".verdict strong") == [
            expected.get(sign, f"{first} and {second} cannot be separated.")
        ]
        low, high = page.context["figures"].interval
        if sign not in expected and low * high > 0:
            [why] = texts(page, ".discrepancy")
            assert "excludes 0" in why
            corrected += ["15 pairs at once" in why]
    assert any(corrected)


def test_only_an_official_table_is_said_to_decide_ranks(finished, client):
    finished({"A": 0, "B": 40}, [{"team": "C", "track": "open", "text": run_text(20)}])
    official, across = (client.get(f"{COMPARE}?a={number('A')}&b={number(team)}") for team in "BC")
    assert "decides the official" in official.text
    assert "decides" not in across.text
    assert "not official" in texts(across, ".basis")[0]


def test_runs_that_no_table_ranks_together_get_the_permutation_tests_verdict(ann, bo, clock, client):
    runs = [ann.submit(run_text(40), label="a"), ann.submit(label="b"), bo.submit()]
    clock.to("results_public")
    page = client.get(f"{COMPARE}?a={runs[0].pk}&b={runs[2].pk}")
    assert texts(page, ".verdict strong") == ["Team bo is significantly better than Team ann (run a)."]
    assert "permutation test" in texts(page, ".basis")[0]


def test_a_shortened_list_leads_to_every_run(finished, client, monkeypatch):
    finished({"Alder": 0, "Birch": 1, "Cedar": 2, "Dogwood": 3})
    page = f"/b/spring/runs/{number('Alder')}/"
    assert "Choose among all runs" not in client.get(page).text
    monkeypatch.setattr(opponents, "MOST_UNDER_A_HEADING", 2)
    shortened = client.get(page)
    assert texts(shortened, "#opponent option") == [
        f"{team}, closed track, evaluation" for team in ("Birch", "Cedar")
    ]
    [link] = parse(shortened.text).select(".chooser a")
    assert texts(client.get(link["href"]), ".opponents th a") == [
        "Birch run a",
        "Cedar run a",
        "Dogwood run a",
    ]
    [found] = parse(client.get(link["href"] + "&team=dog%00").text).select(".opponents a")
    assert texts(client.get(COMPARE + found["href"]), "h1") == ["Alder against Dogwood"]


def test_the_search_knows_only_the_names_that_are_shown(finished, client):
    finished({"Alder": 0, "Birch": 1, "Cedar": 2}, more="anonymous = true")
    address = f"{COMPARE}?a={number('Alder')}&team="
    assert texts(client.get(address + "Birch"), ".opponents th a") == []
    assert texts(client.get(address + "site 2"), ".opponents th a") == ["Site 2 run a"]


def test_before_the_results_a_team_chooses_only_among_its_own_runs(ann, bo, clock):
    first = ann.submit(label="a")
    ann.submit(label="b")
    bo.submit()
    clock.to("scores_release")
    assert texts(ann.get(f"{COMPARE}?a={first.pk}"), ".opponents th a") == ["Team ann run b"]
