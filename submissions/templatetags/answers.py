"""Teams' answers to the organizers' questions, for the pages that show them beside other things."""

from collections.abc import Iterable

from django import template
from django.urls import reverse
from django.utils.translation import gettext

from submissions.domain.questions import lacking, showing, subjects, tables
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer, Asked, Entry, Question, Run, Team

register = template.Library()
register.filter("unanswered_questions", lacking.questions_of)
register.simple_tag(showing.with_run, name="public_answers_of_run")
register.simple_tag(showing.of_listed_teams, name="public_answers_of_teams")


@register.filter
def in_words(value: str, question: Question) -> str:
    if question.kind != Question.Kind.YES_NO:
        return value
    return {"yes": gettext("Yes"), "no": gettext("No")}.get(value, value)


@register.filter
def filters(question: Question) -> list[tuple[str, str]]:
    """Each option, with the filter that lists the runs which have it."""
    return [(option, f"{question.key}{tables.SEPARATOR}{option}") for option in question.options]


@register.filter
def answers_about(subject: Team | Entry | Run) -> list[Answer]:
    """Private ones too, so it is only for the pages of the team and of the organizers."""
    return list(subjects.answers_about(subject).values())


@register.simple_tag
def answers_for_approval(organizer: Viewer, teams: Iterable[Team] | Team) -> dict[int, list[Answer]]:
    """Those about the teams and their entries, by the team's id."""
    assert organizer.is_organizer
    answers = subjects.all_answers(organizer.bakeoff).exclude(question__asked=Asked.RUN)
    answers = answers.filter(team__in=[teams] if isinstance(teams, Team) else list(teams))
    return showing.by_team(answers.exclude(entry__has_left=True).select_related("entry__corpus"))


@register.filter
def of_team(by_team: dict[int, list[Answer]], team: Team) -> list[Answer]:
    return by_team.get(team.pk, [])


@register.filter
def subject_title(subject: Team | Entry | Run) -> str:
    if isinstance(subject, Team):
        return gettext("Your team")
    if isinstance(subject, Entry):
        return subject.title
    run = gettext("%(round)s run %(label)s") % {"round": subject.in_round.label, "label": subject.label}
    return f"{subject.entry.title} · {run}"


@register.filter
def answers_url(subject: Team | Entry | Run, slug: str) -> str:
    if isinstance(subject, Team):
        return reverse("team_answers", args=[slug])
    if isinstance(subject, Entry):
        return reverse("entry_answers", args=[slug, subject.corpus.task, subject.corpus.slug, subject.track])
    return reverse("run_answers", args=[slug, subject.pk])
