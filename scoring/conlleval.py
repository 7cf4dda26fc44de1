"""conlleval's input and report: the last two columns are the true and the guessed tag."""

from collections import Counter

import numpy as np

from scoring.arrays import Ints
from scoring.formats.document import Document, Span, Tags
from scoring.formats.fields import Fields
from scoring.refusal import Refusal, count
from scoring.tasks.parts import entities

BOUNDARY = "-X-"


def report(text: str, *, raw: bool = False, outside: str = "O") -> str:
    """With `raw`, tags have no prefixes and each token is a phrase of its own."""
    fields = Fields.of(text)
    lines = _token_lines(fields)
    sentences = np.append(np.flatnonzero(np.diff(lines, prepend=-2) > 1), len(lines))
    tags, phrases = [], []
    for from_end in (2, 1):
        ids, names = fields.interned(fields.line_bounds[lines + 1] - from_end)
        names = ["O" if name == outside else f"B-{name}" if raw and name != "O" else name for name in names]
        no_text = np.zeros(len(lines) + 1, dtype=np.intp)
        column = Document(np.empty(0, np.uint32), no_text, sentences, lines + 1, Tags(ids, names))
        tags.append(np.array(names, dtype=object)[ids])
        phrases.append(set(entities.find(column, sentences, str).spans()))
    return _format(len(lines), int(np.count_nonzero(tags[0] == tags[1])), *phrases)


def _token_lines(fields: Fields) -> Ints:
    widths = np.diff(fields.line_bounds)
    lines = np.flatnonzero(widths)
    if BOUNDARY in fields.text:
        lines = lines[np.array(fields.strings(fields.line_bounds[lines])) != BOUNDARY]
    if not len(lines):
        raise Refusal("The input has no tokens.")
    usual = max(2, int(np.bincount(widths[lines]).argmax()))
    if len(odd := lines[widths[lines] != usual]):
        raise Refusal(
            f"This line has {count(int(widths[odd[0]]), 'column')} where {usual} are expected. "
            "Each line needs a token, the true tag and the guessed tag.",
            line=int(odd[0]) + 1,
        )
    return lines


def _format(tokens: int, right_tags: int, true: set[Span], found: set[Span]) -> str:
    by_type = [Counter(span.label for span in spans) for spans in (true, found, true & found)]
    lines = [
        f"processed {tokens} tokens with {len(true)} phrases; found: {len(found)} phrases; "
        f"correct: {len(true & found)}.",
        f"accuracy: {100 * right_tags / tokens:6.2f}%; {_scores(*(counts.total() for counts in by_type))}",
    ]
    for name in sorted(by_type[0] | by_type[1]):
        lines.append(f"{name:>17}: {_scores(*(counts[name] for counts in by_type))}  {by_type[1][name]}")
    return "\n".join(lines) + "\n"


def _scores(true: int, found: int, right: int) -> str:
    # In conlleval's order of operations, which decides how a half rounds.
    precision, recall = (100 * right / total if total else 0 for total in (found, true))
    f_score = 2 * precision * recall / (precision + recall) if right else 0
    return f"precision: {precision:6.2f}%; recall: {recall:6.2f}%; FB1: {f_score:6.2f}"
