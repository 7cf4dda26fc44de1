"""Parts a text such as "joy, fear" into its labels: a truth's by one sign, and a run's by the labels that exist."""

from collections.abc import Sequence
from functools import partial

from scoring.formats.records import label_sets
from scoring.formats.records.label_sets import SIGNS, LabelSets, pieces
from scoring.formats.records.roles import NONE, SEPARATOR_NAMES
from scoring.messages import gettext as _
from scoring.refusal import Unsettled, quote
from scoring.tasks.parts import spelling

NO_LABEL = frozenset({"none", "null", "nan", "-"})  # In a run, unless the corpus has such a label.


def of_corpus(single: LabelSets, texts: LabelSets, separator: str, is_truth: bool) -> LabelSets:
    sign = _sign_of(separator)
    # Training data need not have the truth's layout.
    is_named = sign and (is_truth or separator == NONE or any(sign in text for text in texts.names))
    return label_sets.joined(
        single, texts.renamed(partial(pieces, sign=sign if is_named else _recognised(texts, is_truth)))
    )


def of_run(sets: LabelSets, known: Sequence[str], separator: str) -> LabelSets:
    """A name that is no label is parted, if that may give some."""
    usual = set(map(spelling.as_typed, known))
    signs = list(dict.fromkeys(filter(None, [_sign_of(separator), *SIGNS])))

    def is_known(name: str) -> bool:
        return spelling.as_typed(name) in usual

    def labels_in(name: str) -> list[str]:
        if is_known(name):
            return [name]
        for sign in signs:
            if sign in name and (sign != " " or any(map(is_known, name.split()))):
                return [label for piece in pieces(name, sign) for label in labels_in(piece)]
        if any(map(is_known, name.split())):
            return name.split()
        return [] if name.lower() in NO_LABEL else [name]

    return sets if sets.has_columns else sets.renamed(labels_in)


def _sign_of(separator: str) -> str:
    return SEPARATOR_NAMES.get(separator.lower(), separator)


def _recognised(texts: LabelSets, is_truth: bool) -> str:
    whole = "\n".join(texts.names)
    if sign := next((sign for sign in SIGNS if sign in whole), None):
        return sign
    phrases = [words for words in map(str.split, texts.names) if len(words) > 1]
    alone = set(texts.names)
    if phrases and 2 * sum(not alone.isdisjoint(words) for words in phrases) > len(phrases):
        return " "
    if phrases and is_truth:
        cause = _(
            "It is unclear whether {text} is one label or several. "
            "Set the option label_separator to space if spaces part labels, and otherwise to none."
        )
        raise Unsettled(cause.format(text=quote(" ".join(phrases[0]))), "label_separator", ["space", NONE])
    return SEPARATOR_NAMES[NONE]
