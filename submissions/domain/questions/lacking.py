"""Required questions that a team has not answered, as when they were added after it registered."""

from submissions.domain.questions import subjects
from submissions.models import Asked, Entry, Question, Run, Team

Gap = tuple[Team | Entry | Run, list[Question]]


def of_team(team: Team) -> list[Gap]:
    """Runs that organizers brought need no answers, nor do those that no longer count."""
    required = list(Question.objects.filter(bakeoff=team.bakeoff_id, required=True))
    if not required:
        return []
    answered = set(team.answers.filter(upload=None).values_list("question", "entry", "run"))
    entries = team.entries.filter(has_left=False).select_related("corpus__bakeoff")
    asked_about: list[Team | Entry | Run] = [team, *entries]
    if any(question.asked == Asked.RUN for question in required):
        runs = Run.objects.live().filter(entry__team=team, is_by_organizers=False)
        asked_about += runs.select_related("entry__corpus__bakeoff", "entry__team").order_by("-pk")

    gaps = []
    for subject in asked_about:
        entry_id = subject.pk if isinstance(subject, Entry) else None
        run_id = subject.pk if isinstance(subject, Run) else None
        asked = [question for question in required if question.asked == subjects.asked_of(subject)]
        if missing := [question for question in asked if (question.pk, entry_id, run_id) not in answered]:
            gaps.append((subject, missing))
    return gaps


def questions_of(team: Team) -> list[Question]:
    return list(dict.fromkeys(question for _, missing in of_team(team) for question in missing))
