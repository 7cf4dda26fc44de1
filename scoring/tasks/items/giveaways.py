"""Checks on an input of items before it goes out."""

import re
from collections.abc import Sequence

from scoring.arrays import Ints
from scoring.formats.records import Records
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled, quote
from scoring.tasks.items import predictors
from scoring.tasks.parts.spelling import as_typed

ROW_NUMBER = re.compile(r"^\d+,", re.M)
SAMPLE = 1000


def field_warnings(fields: Records, classes: Ints, unnamed: list[str]) -> list[str]:
    """`unnamed` has the field that goes out by default, if any. That is held back if it nearly decides the answers."""
    warnings = []
    for place in fields.places:
        agreement = predictors.field_agreement(fields.texts(place), classes)
        if agreement is None or agreement.strength < predictors.NOTABLE:
            continue
        finding = (
            f"The field {quote(fields.heading(place))} predicts the answers: items that are alike in it agree "
            f"{agreement.observed:.0%} of the time, against {agreement.by_chance:.0%} by chance."
        )
        if unnamed and agreement.strength >= predictors.DECISIVE:
            advice = f"Provide an input without it, or give teams it all the same with release={unnamed[0]}."
            raise Unsettled(f"{finding} {advice}", "release", unnamed)
        warnings.append(f"{finding} Teams get it.")
    return warnings


def refuse_copied_answers(fields: Records, answers: list[str], rows: Sequence[int]) -> None:
    """`rows` has each answer's row among the fields."""
    items = range(0, len(answers), 1 + len(answers) // SAMPLE)
    sampled = [as_typed(answers[item]) for item in items]
    for place in fields.places:
        texts = fields.texts(place)
        if len(set(sampled)) > 1 and [as_typed(texts[rows[item]]) for item in items] == sampled:
            cause = _("The field {field} holds the true answers, and teams would get it.")
            raise Refusal(cause.format(field=quote(fields.heading(place))))


def refuse_new_order(earlier_input: str, new_input: str) -> None:
    """For an input without ids."""
    earlier, lines = (ROW_NUMBER.sub("", text).splitlines() for text in (earlier_input, new_input))
    if earlier != lines and sorted(earlier) == sorted(lines):
        raise Refusal(_("Teams have the items in another order, and runs join by position. Keep that order."))
