"""Left-to-right longest matching, which the baselines for words and for names share."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from scoring.arrays import Ints, bounds_of, intern, places_in
from scoring.formats.document import Document

CHUNK = 2**15  # Places of the text that are followed at a time.


class Matches(NamedTuple):
    starts: Ints  # In tokens.
    ends: Ints
    entries: Ints  # Places in the lexicon.


class Level(NamedTuple):
    """The nodes of a trie at one depth."""

    keys: Ints  # Each node's parent and symbol, in order.
    entries: Ints  # The entry that ends at each, or -1.


def longest_matches(lexicon: Collection[Sequence[str]], text: Document) -> Matches:
    """An entry is a sequence of tokens. No match crosses a sentence's bounds."""
    numbers, tokens = intern(chain.from_iterable(lexicon))
    lengths = np.fromiter(map(len, lexicon), np.intp, len(lexicon))
    trie = _trie(numbers, lengths)
    stops = text.sentences[1:]
    no_entry = len(tokens)  # The symbol of a token that none has, and of a sentence's end.
    symbols = np.insert(places_in(text.tokens(), tokens, no_entry), stops, no_entry)
    chunks = []
    position = 0
    for first in range(0, len(symbols), CHUNK):
        places = np.arange(max(first, position), min(first + CHUNK, len(symbols)))
        starts, entries = _longest_at(places, symbols, trie)
        ends = starts + lengths[entries]
        taken = _left_to_right(starts, ends)
        chunks.append((starts[taken], entries[taken]))
        position = ends[taken].max(initial=position)
    starts, entries = map(np.concatenate, zip(*chunks, strict=True))
    starts -= np.searchsorted(stops + np.arange(len(stops)), starts)  # The ends of sentences before each.
    return Matches(starts, starts + lengths[entries], entries)


def _trie(symbols: Ints, lengths: Ints) -> list[Level]:
    firsts = bounds_of(lengths)
    entries = np.arange(len(lengths))
    nodes = np.zeros_like(lengths)
    levels: list[Level] = []
    while len(entries):
        keys, nodes = np.unique(nodes << 32 | symbols[firsts[entries] + len(levels)], return_inverse=True)
        level = Level(keys, np.full(len(keys), -1))
        levels.append(level)
        is_last = lengths[entries] == len(levels)
        level.entries[nodes[is_last]] = entries[is_last]
        entries, nodes = entries[~is_last], nodes[~is_last]
    return levels


def _longest_at(places: Ints, symbols: Ints, trie: list[Level]) -> tuple[Ints, Ints]:
    """The places at which some entry starts, and the longest one at each."""
    longest = np.full(len(places), -1)
    going = np.arange(len(places))  # The places whose text is still on a path of the trie.
    nodes = np.zeros_like(places)
    for depth, level in enumerate(trie):
        keys = nodes << 32 | symbols[places[going] + depth]
        order = np.argsort(keys)  # Keys in order are found several times as fast.
        keys, going = keys[order], going[order]
        nodes = np.searchsorted(level.keys, keys)
        is_found = level.keys.take(nodes, mode="clip") == keys
        going, nodes = going[is_found], nodes[is_found]
        if not len(going):
            break
        entries = level.entries[nodes]
        longest[going[entries >= 0]] = entries[entries >= 0]
    return places[longest >= 0], longest[longest >= 0]


def _left_to_right(starts: Ints, ends: Ints) -> list[int]:
    """The first match, then the first that starts at its end or later, and so on."""
    following = np.searchsorted(starts, ends).tolist()
    taken = []
    match = 0
    while match < len(following):
        taken.append(match)
        match = following[match]
    return taken
