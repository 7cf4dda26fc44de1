"""What an answer is about: a team, an entry, a run, or an upload whose files wait to become runs."""

from collections import defaultdict

from django.db.models import QuerySet

from submissions.models import Answer, Asked, Bakeoff, Entry, Question, Run, Team, Upload

Subject = Team | Entry | Run | Upload


def asked_of(subject: Subject) -> Asked:
    if isinstance(subject, Team):
        return Asked.REGISTRATION
    return Asked.ENTRY if isinstance(subject, Entry) else Asked.RUN


def team_of(subject: Subject) -> Team:
    if isinstance(subject, Team):
        return subject
    return subject.entry.team if isinstance(subject, Run) else subject.team


def links_to(subject: Subject) -> dict[str, Subject | None]:
    """The fields by which an answer names its subject."""
    return {
        "team": team_of(subject),
        "entry": subject if isinstance(subject, Entry) else None,
        "run": subject if isinstance(subject, Run) else None,
        "upload": subject if isinstance(subject, Upload) else None,
    }


def questions(bakeoff: Bakeoff, asked: Asked) -> list[Question]:
    return list(bakeoff.questions.filter(asked=asked))


def answers_about(subject: Subject) -> dict[str, Answer]:
    """By the key of their question."""
    answers = Answer.objects.filter(**links_to(subject)).select_related("question")
    return {answer.question.key: answer for answer in answers}


def all_answers(bakeoff: Bakeoff) -> QuerySet[Answer]:
    """Those about teams, entries and runs."""
    return Answer.objects.filter(question__bakeoff=bakeoff, upload=None).select_related("question")


def by_subject(answers: QuerySet[Answer]) -> dict[Team | Entry | Run, list[Answer]]:
    grouped = defaultdict(list)
    for answer in answers.select_related("team", "entry__corpus", "run"):
        grouped[answer.run or answer.entry or answer.team].append(answer)
    return dict(grouped)
