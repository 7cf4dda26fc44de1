"""A board that is too large to rank in a request."""

import pytest

from submissions.domain.caching import lru, stamps
from submissions.domain.results.lineup import recipe
from submissions.models import Run, Score, Team

pytestmark = pytest.mark.django_db(transaction=True)

PAGE = "/b/spring/boards/all/closed/"
JSON = "/api/v1/bakeoffs/spring/boards/all/closed"


def test_it_is_the_same_board_and_trails_only_a_new_score(three, client, monkeypatch):
    three({})
    small = client.get(JSON).json()
    lru.clear_all()
    monkeypatch.setattr(recipe, "MOST_RUNS_IN_REQUEST", 0)
    monkeypatch.setattr(stamps, "clock", lambda: 0)
    assert client.get(JSON).json() == small
    assert "two seconds" not in client.get(PAGE).text

    score = Score.objects.filter(run__entry__team__name="Alder").earliest("pk")
    run = Run.objects.get(pk=score.run_id)
    run.pk, run.label = None, "b"
    run.save()
    score.pk, score.run = None, run
    score.save()
    assert client.get(JSON).json() == small | {"trailing": True}
    assert "two seconds" in client.get(PAGE).text

    Team.objects.filter(name="Alder").update(exclusion_note="They saw the truth.")
    board = client.get(JSON).json()
    assert (board["trailing"], board["teams"][-1]["team"], board["teams"][-1]["rank"]) == (
        False,
        "Alder",
        None,
    )
