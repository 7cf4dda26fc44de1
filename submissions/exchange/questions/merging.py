"""Comparing a manifest's questions with the site's, storing them, and writing the site's as a manifest's."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from scoring.refusal import naming
from submissions.domain.organizing import questions as question_changes
from submissions.domain.organizing.questions import SETTINGS
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.boards.merging import Part
from submissions.exchange.questions.section import QuestionSection
from submissions.models import Asked, Bakeoff, Question


def on_site(bakeoff: Bakeoff) -> Iterator[Part]:
    questions = list(bakeoff.questions.all())
    for question in questions:
        yield f"question {question.key}", {name: getattr(question, name) for name in SETTINGS}
    yield from _order(questions)


def in_manifest(sections: list[QuestionSection]) -> Iterator[Part]:
    for section in sections:
        yield f"question {section.key}", section.given(SETTINGS)
    yield from _order(sections)


def store(actor: Viewer, sections: list[QuestionSection]) -> None:
    """A question that the manifest leaves out stays, with its answers."""
    for section in sections:
        question = actor.bakeoff.questions.filter(key=section.key).first()
        with naming(f"question {section.key}"):
            if question:
                question_changes.change(actor, question, **section.given(SETTINGS))
            else:
                question_changes.add(actor, section.key, **section.given(SETTINGS))
    for asked in Asked:
        if keys := [section.key for section in sections if section.asked == asked]:
            question_changes.put_in_order(actor, keys)


def as_sections(bakeoff: Bakeoff) -> list[dict[str, Any]]:
    return list(bakeoff.questions.values("key", *SETTINGS))


def _order(questions: Sequence[Question | QuestionSection]) -> Iterator[Part]:
    """It is compared pair by pair, so that a question which only one side has changes nothing."""
    for first, second in combinations(questions, 2):
        if first.asked == second.asked:
            yield (
                f"order of the questions {' and '.join(sorted([first.key, second.key]))}",
                {"first": first.key},
            )
