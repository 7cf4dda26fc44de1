"""What release 0.1.0 kept in one place and later releases keep in another.

Each function checks that the values have arrived, and returns the rest of what the release wrote.
"""

from copy import deepcopy
from datetime import datetime

USUAL_QUOTAS = {"practice": {"daily": 20}, "evaluation": {"total": 3}, "post": {"daily": 2, "total": 20}}


def rows(today, released):
    released = deepcopy(released)
    for number, bakeoff in released["submissions.bakeoff"].items():
        rounds = [row for row in today["submissions.round"].values() if str(row["bakeoff_id"]) == number]
        quotas = {round["slug"]: _limits(round) for round in rounds}
        assert quotas == {
            slug: _limits(quota) for slug, quota in (USUAL_QUOTAS | bakeoff.pop("quotas")).items()
        }
    mails = {str(row["team_id"]): row for row in today["submissions.roundmail"].values()}
    for number, team in released["submissions.team"].items():
        _team(today["submissions.team"][number], team)
        for name in ("reminded_of", "scores_mailed"):
            assert mails[number][name] == team.pop(name)
    for number, entry in released["submissions.entry"].items():
        _entry(today["submissions.entry"][number], entry)
    return released


def manifest(today, released):
    released = deepcopy(released)
    quotas = {round["slug"]: _limits(round["quota"]) for round in today["round"]}
    assert quotas == {slug: _limits(quota) for slug, quota in (USUAL_QUOTAS | released.pop("quotas")).items()}
    return released


def records(today, released):
    released = deepcopy(released)
    for team_today, team in zip(today["teams"], released["teams"], strict=True):
        _team(team_today["fields"], team["fields"])
        for entry_today, entry in zip(team_today["entries"], team["entries"], strict=True):
            _entry(entry_today["fields"], entry["fields"])
    return released


def _limits(quota):
    return {span: quota[span] for span in ("daily", "total") if quota.get(span) not in (None, "unlimited")}


def _team(today, released):
    extended_to = released.pop("extended_to")
    extensions = {round: datetime.fromisoformat(time) for round, time in today["extensions"].items()}
    assert extensions == ({"evaluation": datetime.fromisoformat(extended_to)} if extended_to else {})


def _entry(today, released):
    label = released.pop("primary_label")
    assert today["primary_labels"] == ({"evaluation": label} if label else {})
