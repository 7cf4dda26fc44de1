"""Words that are found and numbered on arrays equal those of strings and dictionaries."""

import random
import unicodedata
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.arrays import to_text
from scoring.tasks.texts import rouge_tokens, tokens, vocabulary
from scoring.tasks.texts.lookup import Lookup
from scoring.tasks.texts.ngrams import END
from scoring.tasks.texts.vocabulary import FIRST_SYMBOL, UNKNOWN, Vocabulary

KEYS = st.integers(0, 40) | st.integers(2**40, 2**40 + 40) | st.integers(0, 2**62)


@given(st.sets(KEYS), st.lists(KEYS))
def test_a_lookup_finds_each_key_however_they_crowd(known, others):
    places = {key: place for place, key in enumerate(sorted(known), 1)}
    asked = [*others, *known]
    found = Lookup(np.array(list(places), dtype=np.intp)).find(np.array(asked, dtype=np.intp))
    assert found.tolist() == [places.get(key, 0) for key in asked]


def near_misses(word):
    return [word, word[:-1], word + word[-1], word[:-1] + "b", "b" + word[1:], word[:-1] + "\U0010ffff"]


@pytest.mark.parametrize("letters", [2, 253, 254, 300, 70_000])  # A letter takes one byte, two or four.
@pytest.mark.parametrize(
    "mixers", [vocabulary.MIXERS, (np.uint64(0), np.uint64(0))], ids=["real", "colliding"]
)
def test_only_the_same_word_gets_the_same_symbol(letters, mixers):
    rng = random.Random(letters)
    alphabet = ["a", "b", *(chr(0x10000 + code) for code in range(letters - 2))]
    words = ["a" * length for length in range(1, 36) if length % 5]
    words += ["".join(rng.choices(alphabet, k=rng.randint(1, 20))) for _ in range(200)]
    words = list(dict.fromkeys([*words, "".join(alphabet)]))
    symbols = {word: symbol for symbol, word in enumerate(words, FIRST_SYMBOL)}
    asked = [near for word in words for near in near_misses(word) if near]

    with patch.object(vocabulary, "MIXERS", mixers):
        found = Vocabulary.of(words).symbols(tokens.split([" ".join(asked)]))

    assert found.tolist() == [*(symbols.get(word, UNKNOWN) for word in asked), END]


def test_every_character_parts_words_as_in_str_split():
    line = "a".join(map(chr, range(1, 0x3100)))
    assert tokens.split([line, ""]).strings() == [*line.split(), "\0", "\0"]


@given(st.lists(st.text("ab \u3000", max_size=30), min_size=1, max_size=4))
def test_a_line_of_any_length_is_read_in_chunks(lines):
    known = Vocabulary.of(["a", "ab", "bbb"])
    whole = known.stream(lines, tokens.split)
    with patch.object(tokens, "BATCH_CHARACTERS", 3), patch.object(vocabulary, "BATCH_CHARACTERS", 3):
        in_chunks = known.stream_of_text(tokens.with_ends(lines))
    assert in_chunks.symbols.tolist() == whole.symbols.tolist()


@given(st.lists(st.integers(1, 30), min_size=1))
def test_blocks_are_bounded_and_leave_nothing_out(sizes):
    blocks = [sizes[block] for block in tokens.blocks(np.array(sizes), 10)]
    assert [size for block in blocks for size in block] == sizes
    assert all(len(block) == 1 or (0 < sum(block) < 20 and max(block) <= 10) for block in blocks)


def test_text_is_folded_as_python_composes_and_lowers_it():
    characters = map(chr, range(1, 0x20000))
    changing = [
        char for char in characters if char.lower() != char or unicodedata.decomposition(char)[:1].isalnum()
    ]
    texts = [text for char in changing for text in (f"A{char}", unicodedata.normalize("NFD", char))]
    for text in [*texts, "ΟΔΟΣ ΣΑΣ", "\u1112\u1161\u11ab", "\u0b47\u0b3e", "a\u0315\u0300"]:
        assert to_text(rouge_tokens.folded(text)) == unicodedata.normalize("NFC", text).lower(), ascii(text)
