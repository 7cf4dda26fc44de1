"""Who sees an answer.

Its team and the organizers always do. Others see a public one once they see the results that it is about.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from submissions.domain.questions import subjects
from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer, Asked, Question, Run, Team


def gives_nobody_away(viewer: Viewer, question: Question) -> bool:
    """While names are hidden, nothing shows that describes a team, or that is in its own words."""
    return viewer.shows_names() or (question.asked == Asked.RUN and bool(question.options))


def public_answers(viewer: Viewer) -> QuerySet[Answer]:
    """Those that go with results. The caller has asked whether the viewer may see these results."""
    questions = viewer.bakeoff.questions.exclude(visibility=Question.Visibility.PRIVATE)
    harmless = [question for question in questions if gives_nobody_away(viewer, question)]
    return subjects.all_answers(viewer.bakeoff).filter(question__in=harmless, may_be_shown=True)


def with_run(viewer: Viewer, run: Run) -> list[Answer]:
    """What a run's page shows: the public answers about its team, its entry and itself."""
    if not (viewer.may_see_run_page(run) and viewer.bakeoff.questions.exists()):
        return []
    about = Q(run=run)
    if viewer.may_see_system(run):
        about |= Q(entry=run.entry_id) | Q(team=run.entry.team_id, question__asked=Asked.REGISTRATION)
    return list(public_answers(viewer).filter(about))


def of_listed_teams(viewer: Viewer, teams: Iterable[Team]) -> dict[int, list[Answer]]:
    """What the list of participants shows, by the team's id."""
    if not viewer.may_see_teams():
        return {}
    return by_team(public_answers(viewer).filter(team__in=list(teams), question__asked=Asked.REGISTRATION))


def by_team(answers: Iterable[Answer]) -> dict[int, list[Answer]]:
    grouped = defaultdict(list)
    for answer in answers:
        grouped[answer.team_id].append(answer)
    return dict(grouped)


def may_see(viewer: Viewer, answer: Answer) -> bool:
    """Whether some page shows it to the viewer."""
    if viewer.may_see_runs_of(answer.team_id):
        return True
    if answer.run:
        return answer in with_run(viewer, answer.run)
    if not (viewer.may_see_teams() and public_answers(viewer).filter(pk=answer.pk).exists()):
        return False
    if not answer.entry and participation.teams_in_tables(viewer.bakeoff).filter(pk=answer.team_id).exists():
        return True
    runs = answer.entry.runs.all() if answer.entry else Run.objects.filter(entry__team=answer.team_id)
    return any(map(viewer.may_see_run_page, runs.select_related("entry__corpus__bakeoff")))
