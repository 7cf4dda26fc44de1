"""The baseline for named entities: it tags the names that a corpus has, wherever they occur."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from scoring.arrays import to_text
from scoring.formats.document import Document, Span
from scoring.tasks.parts.entities import OUTSIDE, Entities
from scoring.tasks.parts.matching import longest_matches


def matched_names(corpus: Document, names: Entities, test_input: Document) -> list[Span]:
    """Where left-to-right longest matching finds the names of a corpus."""
    lexicon = _lexicon(corpus, names)
    labels = list(lexicon.values())
    starts, ends, entries = longest_matches(lexicon, test_input)
    matches = zip(starts.tolist(), ends.tolist(), entries.tolist(), strict=True)
    return [Span(start, end, labels[entry]) for start, end, entry in matches]


def _lexicon(corpus: Document, names: Entities) -> dict[tuple[str, ...], str]:
    """The names that have one type in a corpus, without single characters that also occur untagged."""
    types = defaultdict(set)
    chars = to_text(corpus.chars)
    for start, end, label in names.spans():
        offsets = corpus.offsets[start : end + 1].tolist()
        tokens = tuple(chars[first:after] for first, after in pairwise(offsets))
        types[tokens].add(label)
    is_lone_character = (np.diff(corpus.offsets) == 1) & (names.token_positions == OUTSIDE)
    lone = corpus.chars[corpus.offsets[:-1][is_lone_character]]
    untagged = {(chr(code),) for code in np.flatnonzero(np.bincount(lone)).tolist()}
    return {name: labels.pop() for name, labels in types.items() if len(labels) == 1 and name not in untagged}
