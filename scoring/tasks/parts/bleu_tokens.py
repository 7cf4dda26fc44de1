"""sacrebleu's tokenizers, applied to each distinct word once instead of to every line."""

from collections.abc import Callable
from itertools import chain
from pkgutil import resolve_name

import numpy as np

from scoring.arrays import bounds_of, intern, ranges
from scoring.tasks.parts.characters import Translation
from scoring.tasks.parts.ngrams import END_TOKEN, Stream, Vocabulary, tokens_of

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
        self._reference_words: dict[str, list[str]] = {}
        self._spacing = Translation(self._space_out)

    def stream(self, lines: list[str], *, is_reference: bool = False) -> Stream:
        word_numbers, words = intern(self._words(lines))
        pieces = self._pieces(words)
        tokens = list(chain.from_iterable(pieces))
        if is_reference:
            self._reference_words |= {w: own for w, own in zip(words, pieces, strict=True) if not w.isalnum()}
            self._vocabulary.learn(tokens)
        lengths = np.fromiter(map(len, pieces), np.intp, len(pieces))
        places = ranges(bounds_of(lengths)[word_numbers], lengths[word_numbers])
        self._forget()
        return Stream(self._vocabulary.numbers(tokens)[places])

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

    def _pieces(self, words: list[str]) -> list[list[str]]:
        """Each word's tokens. No tokenizer splits the letters and digits that `_words` left together."""
        known = self._reference_words
        unseen = [word for word in words if not (word.isalnum() or word in known)]
        final = {word: [word[1:] or word] for word in unseen if word[0] == FINAL}
        new = [word for word in unseen if word not in final]
        joined = self._library(f" {END_TOKEN} ".join(["a", *new, "a"]))
        split = known | final | dict(zip(new, map(str.split, joined.split(END_TOKEN)[1:-1]), strict=True))
        return [split.get(word, [word]) for word in words]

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
