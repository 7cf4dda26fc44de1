"""conlleval's input and report: the last two columns are the true and the guessed tag."""

from collections import Counter

import numpy as np

from scoring.arrays import Ints, Numbers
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
    no_text = np.empty(0, np.uint32)
    no_offsets = np.zeros(len(lines) + 1, dtype=np.intp)

    def read_column(from_end: int) -> tuple[Numbers, set[Span]]:
        ids, written = fields.interned(fields.line_bounds[lines + 1] - from_end)
        names = [_standard_tag(tag, raw, outside) for tag in written]
        column = Document(no_text, no_offsets, sentences, lines + 1, Tags(ids, names))
        phrases = entities.find(column, sentences, str).spans()
        return np.array(names, dtype=object)[ids], set(phrases)

    true_tags, true_phrases = read_column(2)
    guessed_tags, guessed_phrases = read_column(1)
    right_tags = int(np.count_nonzero(true_tags == guessed_tags))
    return _format(len(lines), right_tags, true_phrases, guessed_phrases)


def _standard_tag(tag: str, raw: bool, outside: str) -> str:
    if tag in (outside, "O"):
        return "O"
    return f"B-{tag}" if raw else tag


def _token_lines(fields: Fields) -> Ints:
    widths = np.diff(fields.line_bounds)
    lines = np.flatnonzero(widths)
    if BOUNDARY in fields.text:
        lines = lines[np.array(fields.strings(fields.line_bounds[lines])) != BOUNDARY]
    if not len(lines):
        raise Refusal("The input has no tokens.")
    usual = max(2, int(np.bincount(widths[lines]).argmax()))
    odd = lines[widths[lines] != usual]
    if len(odd):
        raise Refusal(
            f"This line has {count(int(widths[odd[0]]), 'column')} where {usual} are expected. "
            "Each line needs a token, the true tag and the guessed tag.",
            line=int(odd[0]) + 1,
        )
    return lines


def _format(tokens: int, right_tags: int, true: set[Span], guessed: set[Span]) -> str:
    right = true & guessed
    lines = [
        f"processed {tokens} tokens with {len(true)} phrases; found: {len(guessed)} phrases; "
        f"correct: {len(right)}.",
        f"accuracy: {100 * right_tags / tokens:6.2f}%; {_scores(len(true), len(guessed), len(right))}",
    ]
    true_types = Counter(span.label for span in true)
    guessed_types = Counter(span.label for span in guessed)
    right_types = Counter(span.label for span in right)
    for name in sorted(true_types | guessed_types):
        scores = _scores(true_types[name], guessed_types[name], right_types[name])
        lines.append(f"{name:>17}: {scores}  {guessed_types[name]}")
    return "\n".join(lines) + "\n"


def _scores(true: int, guessed: int, right: int) -> str:
    # In conlleval's order of operations, which decides how a half rounds.
    precision = 100 * right / guessed if guessed else 0
    recall = 100 * right / true if true else 0
    f_score = 2 * precision * recall / (precision + recall) if right else 0
    return f"precision: {precision:6.2f}%; recall: {recall:6.2f}%; FB1: {f_score:6.2f}"
