"""A site's answers about runs, attempts and deadlines, in words."""

from datetime import datetime
from typing import Any


def run_name(run: dict[str, Any]) -> str:
    return f"{run['round']} run {run['id']} of {run['entry']}"


def outcome(run: dict[str, Any]) -> str:
    score = run["score"]
    if not score:
        return "scored, and the score is held back" if run["state"] == "scored" else run["state"]
    if score["live"]:
        return f"live {_figure(score)}; the final score is held back"
    if run["live_score"]:
        return f"final {_figure(score)}; live {_figure(run['live_score'])}"
    return _figure(score)


def attempts(round: str, allowance: dict[str, Any]) -> str:
    more = f" (one more at {time(allowance['next_at'])})" if allowance["next_at"] else ""
    return f"{round}, no limit" if allowance["left"] is None else f"{round}, {allowance['left']} left{more}"


def deadlines(team: dict[str, Any]) -> str:
    by_round = {round: at for round, at in team["deadlines"].items() if at}
    if list(by_round.values()) in ([], [team["deadline"]]):
        return f"Deadline: {time(team['deadline'])}"
    return "Deadlines: " + "; ".join(f"{round}, {time(at)}" for round, at in by_round.items())


def time(text: str | None) -> str:
    return f"{datetime.fromisoformat(text).astimezone():%Y-%m-%d %H:%M:%S %Z}" if text else "none"


def _figure(score: dict[str, Any]) -> str:
    key = score["ranking"]
    value = score["metrics"][key]
    bounds = score["intervals"].get(key)
    interval = f", 95% interval {bounds[0]:.4f}–{bounds[1]:.4f}" if bounds else ""
    if score.get("awaits_interval"):
        interval = ", and its interval follows"
    return f"{key} is undefined" if value is None else f"{key} {value:.4f}{interval}"
