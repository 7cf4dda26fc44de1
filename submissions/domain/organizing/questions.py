"""Adding, changing, ordering and removing the organizers' questions."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from scoring import Refusal
from scoring.refusal import count
from submissions.domain.organizing import configuration
from submissions.domain.questions import answering
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import AnswerFile, Asked, Bakeoff, Question

MOST_QUESTIONS = 50
MOST_CHOICES = 100
LONGEST_CHOICE = 100
LONGEST_HINT = 1000
SETTINGS = ("text", "hint", "asked", "kind", "choices", "required", "visibility", "heading")


@transaction.atomic
def add(organizer: Viewer, key: str, **settings: Any) -> Question:
    others = _locked(organizer.bakeoff)
    if any(other.key == key for other in others):
        raise Refusal(f"The bakeoff has a question {key} already. Choose another short name.")
    if len(others) >= MOST_QUESTIONS:
        raise Refusal(f"A bakeoff can have at most {MOST_QUESTIONS} questions.")
    position = max((other.position for other in others), default=0) + 1
    question = Question(bakeoff=organizer.bakeoff, key=key, position=position, **settings)
    require_fit(question)
    question.save()
    audit_log.record(organizer, f"Added the question {key}, “{question}”: {summary(question)}.")
    return question


@transaction.atomic
def change(organizer: Viewer, question: Question, **settings: Any) -> None:
    """No answer changes with it. One that was given as private stays so, whatever the question becomes."""
    _locked(organizer.bakeoff)
    changes_meaning = any(
        settings[name] != getattr(question, name) for name in {"asked", "kind"} & settings.keys()
    )
    if changes_meaning and question.answers.exists():
        raise Refusal(
            "The question has answers, which would not fit another kind or another form. Add a new question."
        )
    configuration.change(organizer, question, f"the question {question.key}", settings)
    require_fit(question)


@transaction.atomic
def remove(organizer: Viewer, question: Question) -> None:
    _locked(organizer.bakeoff)
    answers = count(answer_count(question), "answer")
    audit_log.record(organizer, f"Removed the question {question.key}, “{question}”, with its {answers}.")
    question.delete()
    answering.drop_unused_files(AnswerFile.objects.filter(team__bakeoff=organizer.bakeoff))


@transaction.atomic
def move_up(organizer: Viewer, question: Question) -> None:
    keys = [other.key for other in _locked(organizer.bakeoff) if other.asked == question.asked]
    if question.key in keys[1:]:
        put_in_order(organizer, [question.key, keys[keys.index(question.key) - 1]])


@transaction.atomic
def put_in_order(organizer: Viewer, keys: Sequence[str]) -> None:
    """These questions swap places among themselves, and the others stay where they are."""
    listed = [question for question in _locked(organizer.bakeoff) if question.key in keys]
    if [question.key for question in listed] == list(keys):
        return
    for key, question in zip(keys, listed, strict=True):
        organizer.bakeoff.questions.filter(key=key).update(position=question.position)
    audit_log.record(organizer, f"Put questions in the order {', '.join(keys)}.")


def answer_count(question: Question) -> int:
    return question.answers.filter(upload=None).count()


def summary(question: Question) -> str:
    kind = " | ".join(question.choices) or Question.Kind(question.kind).label.lower()
    visibility = Question.Visibility(question.visibility).label.partition(":")[0].lower()
    return f"{kind}; {'required' if question.required else 'optional'}; {visibility}"


def require_fit(question: Question) -> None:
    choices = question.choices
    if question.kind != Question.Kind.CHOICE and choices:
        raise Refusal("Only a choice has choices. Remove them, or change the kind of answer.")
    if question.kind == Question.Kind.CHOICE and not 2 <= len(choices) <= MOST_CHOICES:
        raise Refusal(f"A choice needs from 2 to {MOST_CHOICES} choices, one on each line.")
    if len({choice.casefold() for choice in choices}) < len(choices):
        raise Refusal("A choice is listed twice.")
    if any(len(choice) > LONGEST_CHOICE for choice in choices):
        raise Refusal(f"A choice can have at most {LONGEST_CHOICE} characters.")
    is_column = question.visibility == Question.Visibility.AS_COLUMN
    if is_column and (question.asked != Asked.RUN or question.kind == Question.Kind.FILE):
        raise Refusal("A column needs a question that is asked with each run, and whose answer is no file.")


def _locked(bakeoff: Bakeoff) -> list[Question]:
    """Changes take turns with each other, and with teams' answers."""
    Bakeoff.objects.select_for_update(no_key=True).filter(pk=bakeoff.pk).exists()
    list(bakeoff.questions.select_for_update(no_key=True).order_by("pk"))
    return list(bakeoff.questions.all())
