"""Pairs a run's words with the truth's, as CoNLL 2018 does.

Plain words pair when their tokens have the same offsets. Around multiword tokens, the words of both sides pair by
the longest common subsequence of their forms, whatever their letter case. Tokens that both sides have alike are
paired on arrays, so the rules are followed step by step only where the two differ near a multiword token.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Ints, bounds_of, ranges
from scoring.formats.trees.treebank import Treebank

UNPAIRED = -2  # Unlike any word's place, and unlike ROOT.
MOST_PAIRS = 100 * 100  # Of words that are compared in one stretch. It keeps the time linear.


def align(truth: Treebank, run: Treebank) -> Ints:
    """For each word of the run, the true word that it stands for. Both must have the same text."""
    partners = np.full(len(run), UNPAIRED)
    # A stretch lies between two offsets at which both sides end a token.
    true_token_at = np.full(len(truth.tokens.chars) + 1, -1)
    true_token_at[truth.tokens.offsets] = np.arange(len(truth.tokens) + 1)
    true_tokens = true_token_at[run.tokens.offsets]
    run_tokens = np.flatnonzero(true_tokens >= 0)
    true_tokens = true_tokens[run_tokens]
    true_words, run_words = truth.token_words[true_tokens], run.token_words[run_tokens]

    is_one_token = (np.diff(true_tokens) == 1) & (np.diff(run_tokens) == 1)
    has_multiword = _has_multiword(truth, true_tokens) | _has_multiword(run, run_tokens)
    is_alike = is_one_token & ~has_multiword
    partners[run_words[:-1][is_alike]] = true_words[:-1][is_alike]
    if not has_multiword.any():
        return partners

    sizes = np.diff(run_words)
    are_both = truth.is_multiword[true_tokens[:-1]] & run.is_multiword[run_tokens[:-1]]
    alike = np.flatnonzero(is_one_token & are_both & (sizes == np.diff(true_words)))
    true_parts, run_parts = (ranges(words[alike], sizes[alike]) for words in (true_words, run_words))
    partners[run_parts] = true_parts
    is_alike[alike] = True
    is_respelled = ~truth.forms.taken(true_parts).equals(run.forms.taken(run_parts))
    is_alike[np.repeat(alike, sizes[alike])[is_respelled]] = False

    # Words that are left over from one stretch can still pair with a multiword token that opens the next.
    is_near_multiword = has_multiword | np.append(has_multiword[1:], False)
    is_mask = (np.diff(true_words) == 1) & (truth.forms.lengths[true_words[:-1]] == 0)  # See masking.py.
    unlike = np.flatnonzero(~is_alike & is_near_multiword & ~is_mask)
    _pair_step_by_step(_Side.of(truth), _Side.of(run), true_words[unlike], run_words[unlike], partners)
    return partners


@dataclass(frozen=True, slots=True)
class _Side:
    """By word, with a last entry beyond the text. A memory view gives single items faster than an array does."""

    starts: Sequence[int]
    ends: Sequence[int]
    is_multiword: Sequence[int]
    data: bytes
    form_starts: Sequence[int]
    form_ends: Sequence[int]

    @classmethod
    def of(cls, trees: Treebank) -> "_Side":
        tokens, forms = trees.token_of_word, trees.forms
        beyond = len(trees.tokens.chars) + 1
        return cls(
            np.append(trees.starts, beyond).data,
            np.append(trees.tokens.offsets[tokens + 1], beyond).data,
            np.append(trees.is_multiword[tokens], False).data,
            forms.data,
            forms.starts.data,
            (forms.starts + forms.lengths).data,
        )

    def forms(self, first: int, end: int) -> list[str]:
        """Only a token loses the spaces in its form. The words within one keep theirs."""
        forms = []
        for word in range(first, end):
            form = self.data[self.form_starts[word] : self.form_ends[word]].decode().lower()
            forms.append(form if self.is_multiword[word] else "".join(form.split()))
        return forms

    def is_within(self, word: int, end: int) -> bool:
        return self.starts[word] < end if self.is_multiword[word] else self.ends[word] <= end


def _has_multiword(trees: Treebank, token_bounds: Ints) -> Bools:
    return np.asarray(np.diff(bounds_of(trees.is_multiword)[token_bounds]) > 0)


def _pair_step_by_step(truth: _Side, run: _Side, true_firsts: Ints, run_firsts: Ints, partners: Ints) -> None:
    """From each pair of first words, until both sides open a token at the same offset again."""
    true_count, run_count = len(truth.form_starts), len(run.form_starts)
    paired: dict[int, int] = {}
    true = given = 0
    for true_first, run_first in zip(true_firsts.tolist(), run_firsts.tolist(), strict=True):
        if true_first < true or run_first < given:
            continue
        true, given = true_first, run_first
        while true < true_count and given < run_count:
            if truth.is_multiword[true] or run.is_multiword[given]:
                true, given = _pair_multiword(truth, run, true, given, paired)
            elif truth.starts[true] == run.starts[given] and truth.ends[true] == run.ends[given]:
                paired[given] = true
                true, given = true + 1, given + 1
            elif truth.starts[true] <= run.starts[given]:
                true += 1
            else:
                given += 1
            if truth.starts[true] == run.starts[given]:
                break
    partners[list(paired)] = list(paired.values())


def _pair_multiword(
    truth: _Side, run: _Side, true: int, given: int, paired: dict[int, int]
) -> tuple[int, int]:
    """Pair the words of the shortest stretch that cuts no multiword token. Return the next word of each side."""
    if truth.is_multiword[true]:
        end = truth.ends[true]
        given += not run.is_multiword[given] and run.starts[given] < truth.starts[true]
    else:
        end = run.ends[given]
        true += truth.starts[true] < run.starts[given]
    true_first, run_first = true, given
    while truth.is_within(true, end) or run.is_within(given, end):
        if truth.starts[true] <= run.starts[given]:
            if truth.is_multiword[true]:
                end = max(end, truth.ends[true])
            true += 1
        else:
            if run.is_multiword[given]:
                end = max(end, run.ends[given])
            given += 1
    paired.update(dict.fromkeys(range(run_first, given), UNPAIRED))
    if (true - true_first) * (given - run_first) <= MOST_PAIRS:
        for true_place, run_place in _common(truth.forms(true_first, true), run.forms(run_first, given)):
            paired[run_first + run_place] = true_first + true_place
    return true, given


def _common(true: list[str], given: list[str]) -> list[tuple[int, int]]:
    """The places of a longest common subsequence. Where there is a choice, a true word is skipped first."""
    shared = set(true).intersection(given)
    if not shared:
        return []
    longest = [[0] * (len(given) + 1) for _ in range(len(true) + 1)]
    for row in reversed(range(len(true))):
        here, below = longest[row], longest[row + 1]
        for column in reversed(range(len(given))):
            is_same = true[row] == given[column]
            here[column] = below[column + 1] + 1 if is_same else max(below[column], here[column + 1])
    pairs = []
    row = column = 0
    while longest[row][column]:
        if true[row] == given[column]:
            pairs.append((row, column))
            row, column = row + 1, column + 1
        elif longest[row][column] == longest[row + 1][column]:
            row += 1
        else:
            column += 1
    return pairs
