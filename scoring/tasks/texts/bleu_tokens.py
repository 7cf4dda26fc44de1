"""BLEU's standard tokenizers. They give the same tokens as sacrebleu's, for a whole batch of lines at once.

Each tokenizer sorts characters into a few classes, and the classes decide which characters are tokens by themselves.
All other tokens end at white space.
"""

import re
import string
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from scoring.arrays import Bools, Ints, Numbers
from scoring.tasks.segments import mecab
from scoring.tasks.texts import tokens
from scoring.tasks.texts.ngrams import Stream
from scoring.tasks.texts.tokens import ALONE, END_TOKEN, LETTER, SPACE, Classes, Tokens
from scoring.tasks.texts.vocabulary import Vocabulary, words_of

# Each of these ends as LETTER or ALONE, as its neighbours decide.
DIGIT = 4
MARK = 5  # A token by itself, except within a number such as 1,000.5.
HYPHEN = 6  # A token by itself after a digit.
LINE_END = 7

ASCII_CLASSES = {
    **dict.fromkeys(string.punctuation, ALONE),
    **dict.fromkeys(string.digits, DIGIT),
    ".": MARK,
    ",": MARK,
    "-": HYPHEN,
    "'": LETTER,
}
# What published scores count as Chinese: it includes dashes, quotation marks and arrows, and nothing past U+FFFF.
CHINESE = re.compile(
    "[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb"
    "\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]"
)
# 13a undoes this markup, in this order.
MARKUP = {"<skipped>": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}


def _ascii_class(char: str) -> int:
    return ASCII_CLASSES.get(char, LETTER)


def _chinese_class(char: str) -> int:
    return ALONE if CHINESE.match(char) else _ascii_class(char)


def _unicode_class(char: str) -> int:
    # Python's own unicodedata is some versions of Unicode behind, and would take a recent emoji for a letter.
    import regex  # type: ignore[import-untyped]

    match = regex.match(r"(?P<S>\p{S})|(?P<N>\p{N})|(?P<P>\p{P})", char)
    return {"S": ALONE, "N": DIGIT, "P": MARK}[match.lastgroup] if match else LETTER


# For each tokenizer but MeCab's, the class of a character.
CLASS_OF: dict[str, Callable[[str], int]] = {
    "13a": _ascii_class,
    "zh": _chinese_class,
    "intl": _unicode_class,
    "char": lambda char: ALONE,
    "none": lambda char: LETTER,
}
TOKENIZERS = [*CLASS_OF, *mecab.ANALYSERS]


class Tokenizer:
    """Turns lines into the numbers of their tokens. Only the references' tokens get numbers of their own."""

    def __init__(self, name: str, references: list[list[str]]) -> None:
        self.name = name
        texts = (tokenize(batch, name) for lines in references for _rows, batch in tokens.batches(lines))
        self._vocabulary = Vocabulary.of(words_of(texts))

    def stream(self, lines: list[str]) -> Stream:
        return self._vocabulary.stream(lines, partial(tokenize, name=self.name))


def tokenize(lines: Sequence[str], name: str) -> Tokens:
    """The tokens of all lines, each line followed by END_TOKEN."""
    if name in mecab.ANALYSERS:
        return tokens.split(mecab.spaced(lines, name))
    return Tokens.of(_joined(lines, name), lambda codes: _settled(_classes(name).of(codes)))


def _joined(lines: Sequence[str], name: str) -> str:
    """The tokenizers differ in the white space at a line's ends, which decides whether a final "3." is split."""
    if name != "13a":
        return tokens.with_ends(list(map(str.strip if name == "zh" else str.rstrip, lines)))
    text = " " + f" {END_TOKEN} ".join([*lines, ""])[:-1]
    for markup, plain in MARKUP.items():
        if markup[0] in text:
            text = re.sub(markup, plain, text)  # It searches several times quicker than `str.replace`.
    return text


@cache
def _classes(name: str) -> Classes:
    def class_of(char: str) -> int:
        if char == END_TOKEN:
            return LINE_END
        return SPACE if char.isspace() else CLASS_OF[name](char)

    return Classes(class_of)


def _settled(classes: Numbers) -> Numbers:
    """The text ends in LINE_END, so index -1 gives the right class before its first character too."""
    places = np.flatnonzero(classes >= DIGIT)
    unsettled = classes[places]
    is_alone = (unsettled == LINE_END) | ((unsettled == HYPHEN) & (classes[places - 1] == DIGIT))
    is_mark = unsettled == MARK
    is_alone[is_mark] = ~_is_in_number(places[is_mark], classes)
    classes[places] = np.where(is_alone, ALONE, LETTER)
    return classes


def _is_in_number(marks: Ints, classes: Numbers) -> Bools:
    """Whether each mark has a digit or a line's end on both sides.

    The standard scripts look at characters in pairs that do not overlap. So in a series of marks, only every second
    one is seen to follow a mark, and "a..5" ends in the token ".5".
    """
    opens_series = np.diff(marks, prepend=-2) > 1
    series_starts = np.maximum.accumulate(np.where(opens_series, marks, 0))
    is_odd = (marks - series_starts) % 2 == 1
    holds_left = _holds_a_mark(classes[series_starts - 1]) != is_odd
    return np.asarray(holds_left & _holds_a_mark(classes[marks + 1]))


def _holds_a_mark(classes: Numbers) -> Bools:
    return np.asarray((classes == DIGIT) | (classes == LINE_END))
