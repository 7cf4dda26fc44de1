"""BLEU's standard tokenizers. They give the same tokens as sacrebleu's, for a whole batch of lines at once.

Each tokenizer sorts characters into a few classes, and the classes decide which characters are tokens by themselves.
All other tokens end at white space.
"""

import re
import string
from collections.abc import Callable

import numpy as np

from scoring.arrays import Bools, Codes, Ints, Numbers, to_codes, to_text
from scoring.tasks.parts.ngrams import END_TOKEN, Stream, Vocabulary, tokens_of
from scoring.tasks.segments import mecab

LETTER = 0  # Or anything else that has no rule.
SYMBOL = 1  # Always a token by itself.
DIGIT = 2
MARK = 3  # A token by itself, except within a number such as 1,000.5.
HYPHEN = 4  # A token by itself after a digit.
LINE_END = 5

ASCII_CLASSES = {
    **dict.fromkeys(string.punctuation, SYMBOL),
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
    return SYMBOL if CHINESE.match(char) else _ascii_class(char)


def _unicode_class(char: str) -> int:
    # Python's own unicodedata is some versions of Unicode behind, and would take a recent emoji for a letter.
    import regex  # type: ignore[import-untyped]

    match = regex.match(r"(?P<S>\p{S})|(?P<N>\p{N})|(?P<P>\p{P})", char)
    return {"S": SYMBOL, "N": DIGIT, "P": MARK}[match.lastgroup] if match else LETTER


# For each tokenizer but MeCab's, the class of a character.
CLASS_OF: dict[str, Callable[[str], int]] = {
    "13a": _ascii_class,
    "zh": _chinese_class,
    "intl": _unicode_class,
    "char": lambda char: SYMBOL,
    "none": lambda char: LETTER,
}
TOKENIZERS = [*CLASS_OF, *mecab.ANALYSERS]


class Tokenizer:
    """Turns lines into the numbers of their tokens. Only the references' tokens get numbers of their own."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._vocabulary = Vocabulary()

    def stream(self, lines: list[str], *, is_reference: bool = False) -> Stream:
        def symbols_of(batch: list[str]) -> Ints:
            tokens = tokenize(batch, self.name)
            if is_reference:
                self._vocabulary.learn(tokens)
            return self._vocabulary.numbers(tokens)

        return Stream.of(lines, symbols_of)


def tokenize(lines: list[str], name: str) -> list[str]:
    """The tokens of all lines, each line followed by END_TOKEN."""
    if name in mecab.ANALYSERS:
        return tokens_of(mecab.spaced(lines, name))
    codes = to_codes(_joined(lines, name))
    classes = _classes(codes, CLASS_OF[name])
    alone = np.flatnonzero(_stands_alone(classes))
    spaced = np.insert(codes, np.concatenate((alone, alone + 1)), ord(" "))
    return to_text(spaced).split()


def _joined(lines: list[str], name: str) -> str:
    """The tokenizers differ in the white space at a line's ends, which decides whether a final "3." is split."""
    if name != "13a":
        trim = str.strip if name == "zh" else str.rstrip
        return "".join([trim(line) + END_TOKEN for line in lines])
    text = "".join([f" {line} {END_TOKEN}" for line in lines])
    for markup, plain in MARKUP.items():
        text = text.replace(markup, plain)
    return text


def _classes(codes: Codes, class_of: Callable[[str], int]) -> Numbers:
    is_used = np.zeros(codes.max() + 1, dtype=bool)
    is_used[codes] = True
    distinct = np.flatnonzero(is_used)
    table = np.zeros(len(is_used), dtype=np.uint8)
    table[distinct] = [class_of(chr(code)) for code in distinct.tolist()]
    table[ord(END_TOKEN)] = LINE_END
    return table.take(codes)


def _stands_alone(classes: Numbers) -> Bools:
    """The text ends in LINE_END, so index -1 gives the right class before its first character too."""
    is_alone: Bools = (classes == SYMBOL) | (classes == LINE_END)
    hyphens = np.flatnonzero(classes == HYPHEN)
    is_alone[hyphens] = classes[hyphens - 1] == DIGIT
    marks = np.flatnonzero(classes == MARK)
    is_alone[marks] = ~_is_in_number(marks, classes)
    return is_alone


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
