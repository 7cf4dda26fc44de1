"""Numbers for the words of the references, given to all the tokens of a text at once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count, repeat

import numpy as np

from scoring.arrays import Bools, Ints, Numbers, bounds_of, compact, joined, to_codes
from scoring.tasks.texts.lookup import Lookup
from scoring.tasks.texts.ngrams import END, Stream
from scoring.tasks.texts.tokens import BATCH_CHARACTERS, END_TOKEN, PLAIN_CLASSES, Tokens, batches, chunks

Tokenize = Callable[[Sequence[str]], Tokens]

UNKNOWN = 1  # The symbol of any token that no reference has.
FIRST_SYMBOL = 2
FOREIGN = 1  # The letter for any character that no reference has.
PACKED_BYTES = 16
# By a word's length in bytes, the bits of two integers that it fills.
MASKS = (255 * np.tri(PACKED_BYTES + 1, PACKED_BYTES, -1, dtype=np.uint8)).view(np.uint64)
MIXERS = (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93))
HASH_BITS = 62


class Vocabulary:
    """A word is spelled in the references' own alphabet and packed into two integers, which its hash leads to.

    A token that has the hash of a word but not its integers is looked up as a string. So are the few long words.
    """

    def __init__(self, symbols: Mapping[str, int]) -> None:
        symbols = {END_TOKEN: END, **symbols}
        words = list(symbols)
        codes = to_codes("".join(words))
        lengths = np.fromiter(map(len, words), np.intp, len(words))
        bounds = bounds_of(lengths)
        self._longest = int(lengths.max())
        self._letters = _alphabet(codes)
        packed = self._packed(Tokens(codes, bounds[:-1], bounds[1:]))
        hashes = _hashes(packed)
        order = hashes.argsort()
        firsts = order[np.diff(hashes.take(order), prepend=-1) > 0]  # One word for each hash.
        self._lookup = Lookup(hashes.take(firsts))
        # A word that fills its integers may go on beyond them. It gets zeros, as no token has.
        is_short = lengths * self._letters.itemsize < PACKED_BYTES
        packed[~is_short] = 0
        self._packed_words = np.concatenate((np.zeros_like(packed[:1]), packed.take(firsts, axis=0)))
        self._symbols = compact(np.append(UNKNOWN, np.fromiter(symbols.values(), np.intp)[firsts]))
        is_packed = np.zeros_like(is_short)
        is_packed[firsts] = is_short[firsts]
        self._others = {words[place]: symbols[words[place]] for place in np.flatnonzero(~is_packed).tolist()}

    @classmethod
    def of(cls, words: Iterable[str]) -> "Vocabulary":
        """The words are distinct."""
        return cls(dict(zip(words, count(FIRST_SYMBOL))))

    def symbols(self, tokens: Tokens) -> Numbers:
        packed = self._packed(tokens)
        places = self._lookup.find(_hashes(packed))
        symbols = self._symbols.take(places)
        [unsettled] = (_differ(self._packed_words.take(places, axis=0), packed) & (places > 0)).nonzero()
        if len(unsettled):
            symbols[unsettled] = list(map(self._others.get, tokens.strings(unsettled), repeat(UNKNOWN)))
        return symbols

    def stream(self, lines: Sequence[str], tokenize: Tokenize) -> Stream:
        return Stream(joined([self.symbols(tokenize(batch)) for _rows, batch in batches(lines)]))

    def stream_of_text(self, text: str) -> Stream:
        """Of tokens between white space, in lines of any length that are each followed by END_TOKEN."""
        # A word that is cut to more than the longest known one is still unknown.
        limit = BATCH_CHARACTERS + self._longest + 1
        cut = (chunk[:-1][:limit] + chunk[-1] for chunk in chunks(text))
        return Stream(joined([self.symbols(Tokens.of(chunk, PLAIN_CLASSES.of)) for chunk in cut]))

    def _packed(self, tokens: Tokens) -> Numbers:
        """A row of two integers for each token: its first letters, and then zeros."""
        width = self._letters.itemsize
        letters = np.zeros(len(tokens.codes) + PACKED_BYTES, dtype=self._letters.dtype)
        self._letters.take(tokens.codes, mode="clip", out=letters[:-PACKED_BYTES])
        from_each_letter = np.ndarray(len(tokens.codes), f"V{PACKED_BYTES}", letters, strides=width)
        packed: Numbers = from_each_letter[tokens.starts].view(np.uint64).reshape(-1, 2)
        packed &= MASKS[::width].take(tokens.ends - tokens.starts, axis=0, mode="clip")
        return packed


def words_of(texts: Iterable[Tokens]) -> list[str]:
    """The distinct tokens, in order of appearance."""
    words = dict.fromkeys(chain.from_iterable(map(Tokens.strings, texts)))
    words.pop(END_TOKEN, None)
    return list(words)


def _alphabet(codes: Numbers) -> Numbers:
    """By code point, a letter in as few bytes as will do. The last stands for all that follow, and none is 0."""
    used = np.flatnonzero(np.bincount(codes))
    letters = np.full(used[-1] + 2, FOREIGN, dtype=np.min_scalar_type(FOREIGN + len(used)))
    letters[used] = FOREIGN + 1 + np.arange(len(used))
    return letters


def _hashes(packed: Numbers) -> Ints:
    mixed: Numbers = packed[:, 0] * MIXERS[0]
    mixed += packed[:, 1] * MIXERS[1]
    mixed >>= 64 - HASH_BITS
    return mixed.view(np.intp)


def _differ(packed: Numbers, others: Numbers) -> Bools:
    """A row's two flags are read as one number, which is far quicker than `any` along so short an axis."""
    return np.asarray((packed != others).view(np.uint16)[:, 0] > 0)
