"""What becomes of a person's answers when their account is deleted."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from submissions.domain.questions import answering
from submissions.models import Answer, AnswerFile, Job, Question


def _given_by(user: User) -> QuerySet[Answer]:
    """Also those in which a teammate has used the person's file again."""
    return Answer.objects.filter(Q(given_by=user) | Q(file__sent_by=user))


def erase(user: User) -> None:
    """Their private answers go, and all their files. Other public answers are part of the team's results."""
    is_private = Q(may_be_shown=False) | Q(question__visibility=Question.Visibility.PRIVATE)
    personal = _given_by(user).filter(is_private | Q(file__sent_by=user))
    teams = list(personal.values_list("team", flat=True))
    # An export that waits to be downloaded may hold them. The organizers can order another.
    Job.objects.filter(kind=Job.Kind.EXPORT, bakeoff__teams__in=teams).delete()
    personal.delete()
    answering.drop_unused_files(AnswerFile.objects.filter(team__in=teams))
