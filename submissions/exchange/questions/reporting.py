"""The public answers, as paragraphs of the report's part on systems."""

from collections import defaultdict

from django.db.models import Q, QuerySet

from submissions.domain.questions import showing
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer, Run


def paragraphs(viewer: Viewer, runs: QuerySet[Run]) -> dict[int, list[str]]:
    """By the team's id, on itself and on these runs and their entries. Equal answers share a paragraph."""
    about = Q(run__in=runs) | Q(entry__in=runs.values("entry")) | Q(run=None, entry=None)
    answers = (
        showing.public_answers(viewer).filter(about).select_related("entry__corpus", "run__entry__corpus")
    )
    alike: dict[tuple[int, str, str], list[str]] = defaultdict(list)
    for answer in answers:
        alike[answer.team_id, answer.question.text, answer.value] += _names(answer)

    by_team = defaultdict(list)
    for (team_id, question, value), names in alike.items():
        where = f" ({', '.join(names)})" if names else ""
        by_team[team_id].append(f"{question}{where}: {value}")
    return by_team


def _names(answer: Answer) -> list[str]:
    if run := answer.run:
        return [f"{run.entry.corpus} {run.entry.track} {run.label}"]
    return [f"{answer.entry.corpus} {answer.entry.track}"] if answer.entry else []
