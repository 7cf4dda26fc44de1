"""Site numbers say nothing about the order of registration."""

import json
import re

import pytest
from django.core.management import call_command

from submissions.domain.accounts import api_tokens
from submissions.domain.teams import site_numbers
from submissions.domain.teams.site_numbers import pick
from submissions.models import Team
from tests.bakeoffs import run_text
from tests.site.addresses import ORGANIZE, RESULTS
from tests.site.people import Participant
from tests.site.steps import table


def numbers_by_registration():
    return list(Team.objects.order_by("pk").values_list("number", flat=True))


@pytest.mark.parametrize("is_imported", [False, True])
def test_numbers_are_drawn_at_random_with_three_digits(load, monkeypatch, is_imported):
    monkeypatch.setattr(site_numbers, "pick", pick)
    names = [f"t{number}" for number in range(12)]
    if is_imported:
        load(runs=[{"team": name, "text": run_text()} for name in names])
    else:
        bakeoff = load().bakeoff
        for name in names:
            Participant(name, bakeoff)
    numbers = numbers_by_registration()
    assert all(100 <= number <= 999 for number in numbers)
    assert numbers != sorted(numbers)  # By chance, once in 479 million.


@pytest.mark.no_database
def test_a_fourth_digit_comes_only_when_three_are_used_up():
    assert pick(set(range(1000)) - {512}) == 512
    assert 1000 <= pick(set(range(1000))) <= 9999


def test_public_lists_and_ties_go_by_number_while_names_are_hidden(
    load, clock, client, monkeypatch, tmp_path
):
    drawn = iter([700, 200, 500])
    monkeypatch.setattr(site_numbers, "pick", lambda taken: next(drawn))
    load(more="anonymous = true", runs=[{"team": name, "text": run_text()} for name in "ABC"])
    clock.to("results_public")
    call_command("report", "spring", tmp_path / "report")

    texts = [client.get(page).text for page in (RESULTS, f"{RESULTS}?format=csv", "/b/spring/results/")]
    texts += [json.dumps(table()), (tmp_path / "report" / "report.md").read_text()]
    for text in texts:
        assert list(dict.fromkeys(re.findall(r"Site (\d+)", text))) == ["200", "500", "700"]


def test_organizers_lists_go_by_registration(organizer, bakeoff, monkeypatch):
    drawn = iter([700, 200, 500])
    monkeypatch.setattr(site_numbers, "pick", lambda taken: next(drawn))
    teams = [Participant(name, bakeoff).team for name in "abc"]
    dashboard = organizer.get(ORGANIZE).context
    assert list(dashboard["page"]) == teams
    [(_, without_run, _)] = dashboard["without_run"]
    assert [entry.team for entry in without_run] == teams
    assert list(organizer.get(ORGANIZE + "teams/").context["page"]) == teams
    bearer = {"Authorization": f"Bearer {api_tokens.create(organizer.user, 'Tests')}"}
    listed = organizer.get("/api/v1/bakeoffs/spring/organize/teams", headers=bearer).json()["items"]
    assert [team["number"] for team in listed] == [700, 200, 500]
