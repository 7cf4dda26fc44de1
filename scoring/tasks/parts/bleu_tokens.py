"""sacrebleu's tokenizers, applied to each distinct word once instead of to every line."""

from collections.abc import Callable, Sequence
from itertools import chain
from pkgutil import resolve_name

import numpy as np

from scoring.arrays import bounds_of, intern, ranges
from scoring.tasks.parts.characters import Translation
from scoring.tasks.parts.ngrams import END, END_TOKEN, UNKNOWN, Stream, Vocabulary, tokens_of

TOKENIZERS = {
    "13a": "sacrebleu.tokenizers.tokenizer_13a:Tokenizer13a",
    "zh": "sacrebleu.tokenizers.tokenizer_zh:TokenizerZh",
    "intl": "sacrebleu.tokenizers.tokenizer_intl:TokenizerV14International",
    "char": "sacrebleu.tokenizers.tokenizer_char:TokenizerChar",
    "none": "sacrebleu.tokenizers.tokenizer_none:NoneTokenizer",
}
FINAL = "\0"  # In front of a word: it is a token already.


class Tokenizer:
    def __init__(self, name: str) -> None:
        self._name = name
        self._library: Callable[[str], str] = resolve_name(TOKENIZERS[name])()
        self._vocabulary = Vocabulary()
        # The words of the references, with their tokens end to end and how many each has.
        self._known_words = Vocabulary()
        self._symbols, self._lengths = np.array([END, UNKNOWN]), np.array([1, 1])
        self._spacing = Translation(self._space_out)

    def stream(self, lines: list[str], *, is_reference: bool = False) -> Stream:
        words = self._words(lines)
        numbers = self._known_words.numbers(words)
        unknown = np.flatnonzero(numbers == UNKNOWN)
        new_numbers, new = intern([words[place] for place in unknown.tolist()])
        numbers[unknown] = len(self._known_words) + new_numbers
        pieces = self._pieces(new)
        self._forget()
        tokens = list(chain.from_iterable(pieces))
        if is_reference:
            self._vocabulary.learn(tokens)
        symbols = np.append(self._symbols, self._vocabulary.numbers(tokens))
        lengths = np.append(self._lengths, np.fromiter(map(len, pieces), np.intp, len(pieces)))
        if is_reference:
            self._known_words.learn(new)
            self._symbols, self._lengths = symbols, lengths
        return Stream(symbols[ranges(bounds_of(lengths)[numbers], lengths[numbers])])

    def _words(self, lines: list[str]) -> list[str]:
        if self._name in ("zh", "intl", "char"):
            lines = list(map(self._spaced, lines))
        return tokens_of(lines)

    def _spaced(self, line: str) -> str:
        """The line with spaces wherever its tokens depend on more than one word, or cut through letters."""
        spaced = line.rstrip() if self._name == "intl" else line.strip().translate(self._spacing)
        # At a line's very edge, zh and intl may leave a mark unsplit from a digit or from another mark.
        if _is_mark_then_no_letter(spaced[:2]) or _is_mark_then_no_letter(spaced[:-3:-1]):
            return " ".join(FINAL + token for token in self._library(line.rstrip()).split())
        return spaced

    def _pieces(self, words: list[str]) -> list[Sequence[str]]:
        plain = list(map(self._plain_pieces, words))
        others = [word for word, pieces in zip(words, plain, strict=True) if not pieces]
        joined = self._library(f" {END_TOKEN} ".join(["a", *others, "a"]))
        split = map(str.split, joined.split(END_TOKEN)[1:-1])
        return [pieces or next(split) for pieces in plain]

    def _plain_pieces(self, word: str) -> tuple[str, ...]:
        """The tokens of most words, for which the library's patterns need not run."""
        if word.isalnum():  # No tokenizer splits the letters and digits that `_words` left together.
            return (word,)
        if word[0] == FINAL:
            return (word[1:],)
        return (
            (word[:-1], word[-1]) if word[-1] in ".," and word[:-1].isalnum() and self._name != "none" else ()
        )

    def _space_out(self, char: str) -> str:
        stands_alone = self._name == "char" or (
            not char.isascii() and self._library(f"a{char}a") != f"a{char}a"
        )
        return f" {char} " if stands_alone else char

    def _forget(self) -> None:
        """sacrebleu keeps 65,536 inputs and results, and ours are whole runs."""
        for tokenizer in (self._library, getattr(self._library, "_post_tokenizer", None)):
            if clear := getattr(type(tokenizer).__call__, "cache_clear", None):
                clear()


def _is_mark_then_no_letter(pair: str) -> bool:
    return len(pair) == 2 and not (pair[0].isalnum() or pair[1].isalpha() or " " in pair)
