"""What shows that a file's answers are not the classes that they were taken for."""

import re
from collections import Counter
from collections.abc import Callable

from scoring import limits
from scoring.formats.records import Records, label_fields
from scoring.formats.records.items import Items
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, Unsettled, quote
from scoring.tasks.parts import spelling
from scoring.tasks.parts.spelling import as_typed

WRITTEN_LIST = re.compile(r"""\[(?:['"].*['"])?\]""")
MOST_NUMBERED_GRADES = 20  # More fractions than this are measurements.


def counted(items: Items) -> Counter[str]:
    classes = Counter(items.answers)
    if "" in classes:
        line = items.records.lines[items.answers.index("")]
        raise Refusal(_("This row has no label. If it is a title or a note, delete it."), line=line)
    for name in classes:
        if items.records.is_json and name.startswith(("[", "{")):
            row = items.answers.index(name)
            if not isinstance(items.records.columns[items.answer_places[0]][row], str):
                raise _several_labels(name, items.records.lines[row])
    return classes


def refuse_lists(truth: Items, classes: Counter[str]) -> None:
    """Lists as pandas writes them into a table."""
    if all(map(WRITTEN_LIST.fullmatch, classes)) and (several := [name for name in classes if "," in name]):
        raise _several_labels(several[0], truth.records.lines[truth.answers.index(several[0])])


def refuse_label_columns(records: Records, unclear: Unsettled) -> None:
    """Adds to the refusal of a truth whose answers are unclear, if it has several columns of 0 and 1."""
    columns = sum(label_fields.is_flag_column(records, place) for place in records.places)
    if unclear.option == "answer" and columns > 1:
        advice = _("If each column of 0 and 1 is a label, use the task multilabel.")
        raise Unsettled(paragraph(unclear.cause, advice), "answer", unclear.choices, line=unclear.line)


def _several_labels(value: str, line: int) -> Refusal:
    cause = _(
        "This item has {value} for its label. A classification takes one label an item. "
        "For several, use the task multilabel."
    )
    return Refusal(cause.format(value=quote(value)), line=line)


def refuse_measurements(truth: Items, classes: Counter[str]) -> None:
    if len(classes) <= MOST_NUMBERED_GRADES or not all(map(spelling.NUMBER.fullmatch, classes)):
        return
    values = [float(name.replace(",", ".")) for name in classes]
    # Codes such as 250.01 are classes, and span a far wider range than scores do.
    are_scores = not all(map(float.is_integer, values)) and max(values) - min(values) <= 100
    if are_scores or len(classes) > 0.9 * len(truth):
        cause = _(
            "The labels are {count:,} different numbers, such as {example}. "
            "They are measurements, and a classification takes classes. Use the task number."
        )
        example = quote(truth.answers[-1])
        raise Refusal(cause.format(count=len(classes), example=example), line=truth.records.lines[-1])


def refuse_texts(truth: Items, classes: Counter[str]) -> None:
    is_prose = all(name.count(" ") > 1 for name in list(classes)[:5])
    if is_prose and len(classes) > max(5, 0.9 * len(truth)):
        cause = _(
            "The labels are nearly all different, such as {example}, so they are texts and no classes. "
            "Name the labels with the option answer, and what parts the fields with the option separator."
        )
        raise Refusal(cause.format(example=quote(truth.answers[0])), line=truth.records.lines[0])


def refuse_too_many_classes(classes: int) -> None:
    if classes > limits.CLASSES:
        cause = _("The file has {classes:,} different labels, and the limit is {limit:,} classes.")
        raise Refusal(cause.format(classes=classes, limit=limits.CLASSES))


def refuse_unclear_header(truth: Items, classes: Counter[str]) -> None:
    first = truth.answers[0]
    if truth.records.header is None and not truth.records.is_json and len(truth) > 10 and classes[first] == 1:
        number = str(truth.answer_places[0] + 1)
        cause = _(
            "It is unclear whether this row is a header. "
            "Set the option answer to {name} if it is, and to {number} if it is not."
        ).format(name=quote(first), number=number)
        raise Unsettled(cause, "answer", [first, number], line=truth.records.lines[0])


def refuse_two_spellings(classes: Counter[str], line_of: Callable[[str], int]) -> None:
    commonest = {as_typed(name): name for name, _times in reversed(classes.most_common())}
    for name in classes:
        usual = commonest[as_typed(name)]
        if usual != name:
            cause = _(
                "The labels {name} and {other} may be one class. "
                "Spell it one way, or set the option case_sensitive if they are two."
            )
            raise Refusal(cause.format(name=quote(name), other=quote(usual)), line=line_of(name))
