"""What the tests of questions share."""

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from submissions.domain.organizing import questions
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer

HOME = "/b/spring/"
TEAM = HOME + "team/"
ANSWERS = TEAM + "answers/"
REGISTRATION = ANSWERS + "registration/"
QUESTIONS = HOME + "organize/questions/"


def ask(bakeoff, key, asked="registration", **settings):
    operator = Viewer(bakeoff, AnonymousUser(), timezone.now())
    return questions.add(operator, key, **{"text": f"{key.title()}?", "asked": asked} | settings)


def edit(organizer, key, **changes):
    """Send the question's form with these changes."""
    form = organizer.get(f"{QUESTIONS}{key}/").context["panels"]["save"].form
    fields = {field.name: field.value() for field in form if field.value()}
    return organizer.do(f"{QUESTIONS}{key}/", "save", **fields | changes)


def answers(**by_key):
    """As fields of a form."""
    return {f"answer-{key}": value for key, value in by_key.items()}


def stored(**where):
    return dict(Answer.objects.filter(upload=None, **where).values_list("question__key", "value"))


def file_address(key):
    return f"{HOME}answers/{Answer.objects.filter(question__key=key).latest('pk').pk}/file"
