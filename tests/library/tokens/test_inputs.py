"""The input is a function of the text alone."""

import random

import pytest

from tests.library.helpers import scorer
from tests.library.tokens.corpus import INPUT, WORDS, layouts, lines, records

TEXT = ["我们喜欢春天的花", "青河银行今天开业了"]
ENTITY_TAGS = ["O", "O", "B-PER", "I-PER", "B-LOC"]
TAG_SETS = {"ner": ENTITY_TAGS, "joint": ENTITY_TAGS, "pos": ["NN", "VB", "JJ", "O", "S", "7"]}


def drawn(rng, choices):
    return [rng.choices(choices, k=len(sentence)) for sentence in WORDS]


@pytest.mark.parametrize("task", TAG_SETS)
@pytest.mark.parametrize("seed", range(10))
def test_tags_and_other_columns_change_nothing_in_the_input(task, seed):
    rng = random.Random(seed)
    tags = drawn(rng, TAG_SETS[task])
    notes = drawn(rng, rng.choice([ENTITY_TAGS, ["1", "2"], ["ann1", "-"], ["0.5", "0.25"]]))
    expected = "".join("".join(sentence) + "\n" for sentence in WORDS) if task == "joint" else INPUT
    for name, truth in layouts(tags).items():
        assert scorer(task, truth).input == expected, name
    assert (
        scorer(task, lines("{number}\t{word}\t{tag}\t{other}", tags, other=notes), answer=3).input == expected
    )
    assert scorer(task, lines("{word}\t{other}\t{tag}", tags, other=notes), answer=3).input == expected
    assert scorer(task, records(notes=notes, tokens=WORDS, tags=tags), answer="tags").input == expected


@pytest.mark.parametrize("seed", range(10))
def test_spans_and_other_fields_change_nothing_in_the_input(seed):
    rng = random.Random(seed)
    spans = [[{"start": rng.randrange(3), "end": rng.randrange(3, 8), "label": "X"}] for _text in TEXT]
    truth = records(text=TEXT, spans=spans, note=[rng.random(), rng.random()])
    assert scorer("ner", truth).input == "".join(f'{{"text": "{text}"}}\n' for text in TEXT)


@pytest.mark.parametrize("task", ["ws", "joint"])
@pytest.mark.parametrize("seed", range(10))
def test_words_and_their_tags_change_nothing_in_the_input(task, seed):
    rng = random.Random(seed)
    sentences = ["".join(char + rng.choice(["", " "]) for char in text[:-2]) + text[-2:] for text in TEXT]

    def written(form):
        return "".join("".join(map(form, sentence.split())) + "\n" for sentence in sentences)

    def by_position(word):
        positions = "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"
        pairs = zip(word, positions, strict=True)
        return "".join(f"{char}\t{position}\t{rng.choice(ENTITY_TAGS)}\n" for char, position in pairs)

    truths = [
        written(lambda word: f"{word}/{rng.choice(ENTITY_TAGS)} "),
        written(lambda word: f"{word}\t{rng.choice(ENTITY_TAGS)}\n"),
        written(by_position),
        *([written(lambda word: word + " ")] if task == "ws" else []),
    ]
    assert {scorer(task, truth).input for truth in truths} == {"\n".join(TEXT) + "\n"}
