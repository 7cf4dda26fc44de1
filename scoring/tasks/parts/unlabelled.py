"""The input of a classification, which must not give the labels away."""

from operator import eq

from scoring.formats import table
from scoring.formats.table import Table
from scoring.formats.table_header import LABEL_NAME
from scoring.messages import gettext as _
from scoring.refusal import Refusal
from scoring.tasks.parts.spelling import as_typed


def without_labels(truth: Table) -> str:
    """The ids and the other columns, less any that is named like a label or that determines it."""
    header = ["id"]
    columns = [truth.ids]
    for number, (name, column) in enumerate(zip(truth.header or [], truth.columns, strict=False)):
        is_named = "label" in name.lower() or LABEL_NAME.fullmatch(name)
        if not name or is_named or number in (truth.id_column, truth.label_column):
            continue
        values = len(set(column))
        determines = 2 * values <= len(column) and len(set(zip(column, truth.labels, strict=True))) == values
        repeats = all(map(eq, map(as_typed, column), map(as_typed, truth.labels)))
        if not (determines or repeats):
            header.append(name)
            columns.append(column)
    return table.write(header, columns)


def refuse_answers_in(test_input: Table, truth: Table) -> None:
    answers = dict(zip(map(as_typed, truth.ids), map(as_typed, truth.labels), strict=True))
    expected = [answers.get(as_typed(id)) for id in test_input.ids]
    for number, column in enumerate(test_input.columns, 1):
        if number != test_input.id_column + 1 and list(map(as_typed, column)) == expected:
            raise Refusal(
                _("Column {number} holds the true labels, and teams would get it.").format(number=number),
                line=test_input.lines[0],
            )
