"""Left-to-right longest matching, which the baselines for words and for names share."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

END = None  # The key under which a node of the trie holds its entry's label.


def longest_matches(
    lexicon: Iterable[tuple[Sequence[str], str]], symbols: Sequence[str], sentences: Sequence[int]
) -> Iterator[tuple[int, int, str]]:
    """The start, end and label of each match. No match crosses a sentence's bounds."""
    trie: dict[str | None, Any] = {}
    for entry, label in lexicon:
        node = trie
        for symbol in entry:
            node = node.setdefault(symbol, {})
        node[END] = label

    for start, stop in pairwise(sentences):
        while start < stop:
            node, position, match = trie, start, None
            while position < stop and symbols[position] in node:
                node = node[symbols[position]]
                position += 1
                if END in node:
                    match = (start, position, node[END])
            if match:
                yield match
            start = match[1] if match else start + 1
