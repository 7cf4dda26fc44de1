"""sacrebleu's tokenizers, applied to each distinct word once instead of to every line."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from scoring.arrays import Ints, bounds_of, intern, ranges
from scoring.tasks.parts.characters import Translation
from scoring.tasks.parts.ngrams import END, END_TOKEN, UNKNOWN, Stream, Vocabulary, tokens_of

TOKENIZERS = {
    "13a": "tokenizer_13a:Tokenizer13a",
    "zh": "tokenizer_zh:TokenizerZh",
    "intl": "tokenizer_intl:TokenizerV14International",
    "char": "tokenizer_char:TokenizerChar",
    "none": "tokenizer_none:NoneTokenizer",
}
PACKAGE = "sacrebleu_tokenizers"
FINAL = "\0"  # In front of a word: it is a token already.


class Tokenizer:
    def __init__(self, name: str) -> None:
        self._name = name
        self._library: Callable[[str], str] = library_class(name)()
        self._vocabulary = Vocabulary()
        # The words of the references, with their tokens end to end and how many each has.
        self._known_words = Vocabulary()
        self._symbols, self._lengths = np.array([END, UNKNOWN]), np.array([1, 1])
        self._spacing = Translation(self._space_out)

    def stream(self, lines: list[str], *, is_reference: bool = False) -> Stream:
        return Stream.of(lines, lambda batch: self._symbols_of(batch, is_reference))

    def _symbols_of(self, lines: list[str], is_reference: bool) -> Ints:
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
        return symbols.take(ranges(bounds_of(lengths)[numbers], lengths[numbers]))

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
        # Tabs, because 13a's patterns rewrite every space.
        joined = self._library(f"\t{END_TOKEN}\t".join(["a", *others, "a"]))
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


def library_class(name: str) -> Any:
    """From sacrebleu's folder of tokenizers alone. The whole package takes as long to import as three runs to score."""
    if PACKAGE not in sys.modules:
        whole, part = find_spec("sacrebleu"), ModuleSpec(PACKAGE, None, is_package=True)
        assert whole and whole.origin
        part.submodule_search_locations = [str(Path(whole.origin).with_name("tokenizers"))]
        sys.modules.setdefault(PACKAGE, module_from_spec(part))
    return resolve_name(f"{PACKAGE}.{TOKENIZERS[name]}")


def _is_mark_then_no_letter(pair: str) -> bool:
    return len(pair) == 2 and not (pair[0].isalnum() or pair[1].isalpha() or " " in pair)
