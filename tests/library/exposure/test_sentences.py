"""Words, tags and names in other files."""

import gzip
from itertools import accumulate, chain

import pytest

from tests.archives import zip_of
from tests.library.exposure.leaks import TAGS, as_json_lines, as_lines, in_columns, laid_out, share, treebank

TEST = treebank()
OTHERS = treebank(400, seed=1)
WORDS = laid_out(TEST)
POS = in_columns(TEST, "{word}\t{tag}")
NAMES = in_columns(TEST, "{word}\t{name}")
CONLLU = in_columns(TEST, "{number}\t{word}\t{word}\t{tag}\t_\t_\t0\tdep\t_\t_")
RAW = laid_out(TEST, between="")
NAME_NUMBERS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
RECORDS = as_json_lines(
    {
        "tokens": words,
        "upos": [*map(TAGS.index, tags[:-1]), 9],
        "ner": list(map(NAME_NUMBERS.index, names)),
    }
    for words, tags, names in (zip(*sentence, strict=True) for sentence in TEST)
)


def by_character(tags_of):
    return [
        [
            (character, "", tag)
            for word, _, name in sentence
            for character, tag in zip(word, tags_of(word, name), strict=True)
        ]
        for sentence in TEST
    ]


def spans():
    for sentence in TEST:
        bounds = [0, *accumulate(len(word) for word, _, _ in sentence)]
        [(first, name)] = [(place, name) for place, (_, _, name) in enumerate(sentence) if name[0] == "B"]
        span = {"start": bounds[first], "end": bounds[first + 2], "label": name[2:]}
        yield {"text": "".join(word for word, _, _ in sentence), "spans": [span]}


def office_document(text):
    runs = (
        f"<w:p><w:r><w:t>{line[:4]}</w:t></w:r><w:r><w:t>{line[4:]}</w:t></w:r></w:p>"
        for line in text.split("\n")
    )
    return zip_of({"[Content_Types].xml": "<Types/>", "word/document.xml": "".join(runs)})


SHOWING_WORDS = {
    "GB18030": WORDS.encode("gb18030"),
    "UTF-16": WORDS.encode("utf-16"),
    "CRLF and wide spaces": laid_out(TEST, between="\u3000", end="\r\n"),
    "another order": laid_out(TEST[::-1]),
    "one line": laid_out(TEST, end=" "),
    "slashes between": laid_out(TEST, between="/"),
    "a token a line": in_columns(TEST, "{word}"),
    "numbered columns": in_columns(TEST, "{number} {word} {tag}"),
    "CoNLL-U": CONLLU,
    "word/TAG": laid_out(TEST, "{word}/{tag}"),
    "XML": f"<TEXT>{laid_out(TEST, '<w>{word}</w>', '')}</TEXT>",
    "records": RECORDS,
    "position tags": in_columns(
        by_character(lambda word, _: "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"),
        "{word} {name}",
    ),
    "training data": laid_out(OTHERS[:200] + TEST + OTHERS[200:]),
    "prose": "# 规范\n\n" + laid_out(TEST, end="” 是对的。例如“"),
    "zip": zip_of({"a.txt": "Read me", "b.txt": WORDS}),
    "gzip": gzip.compress(WORDS.encode()),
    "Word": office_document(WORDS),
}


@pytest.mark.parametrize("layout", SHOWING_WORDS)
def test_words_are_seen(layout):
    assert share("ws", WORDS, SHOWING_WORDS[layout]) == 1


@pytest.mark.parametrize(
    "other",
    [
        RAW,
        "\n".join(RAW),
        as_lines(sorted({word for word, _, _ in chain(*TEST)})),
        laid_out(TEST[:20] + OTHERS),
        in_columns(by_character(lambda word, name: [name] * len(word)), "{word} {name}"),
        b"PK\x03\x04 damaged",
        b"\x89PNG\0\0\xff",
        "",
    ],
    ids=["unsegmented", "characters", "word list", "half", "names by character", "bad zip", "image", "empty"],
)
def test_words_are_not_seen(other):
    assert not share("ws", WORDS, other)


def test_the_share_counts_only_sentences_with_several_words():
    single = as_lines(word for word, _, _ in chain(*OTHERS[:50]))
    assert not share("ws", WORDS + single, single)
    assert share("ws", WORDS + single, laid_out(TEST[:22])) == 0.55


@pytest.mark.parametrize(
    "other",
    [
        CONLLU,
        RECORDS,
        laid_out(TEST, "{word}_{tag}"),
        in_columns(TEST, "{tag},{word}"),
        in_columns(TEST, "{tag}"),
        in_columns(OTHERS + TEST, "{word} x{tag} {name}"),
        "<text>" + laid_out(TEST, '<w pos="{tag}">{word}</w>') + "</text>",
    ],
    ids=["CoNLL-U", "numbers", "word_TAG", "CSV", "tags alone", "renamed in training data", "XML"],
)
def test_tags_are_seen(other):
    assert share("pos", POS, other) == 1


@pytest.mark.parametrize("task", ["ner", "joint"])
@pytest.mark.parametrize(
    "other",
    [
        NAMES.replace("I-", "E-"),
        NAMES.replace("B-PER", "PERSON").replace("I-PER", "PERSON"),
        in_columns(by_character(lambda word, name: [name] * len(word)), "{word} {name}"),
        laid_out(TEST, "{word} {name} {tag}", "\n"),
        as_json_lines(spans()),
        RECORDS,
    ],
    ids=["BIOES", "renamed", "by character", "no sentences", "spans", "numbers"],
)
def test_names_are_seen(task, other):
    assert share(task, NAMES, other) == 1


def test_another_layer_of_the_same_text_holds_none_but_the_words():
    tokens = in_columns(TEST, "{word}")
    for other in (tokens, in_columns(TEST, "{number} {word} {word} O")):
        assert not share("ner", NAMES, other)
        assert not share("pos", POS, other)
    assert not share("ner", NAMES, CONLLU)
    assert not share("pos", POS, NAMES)
    assert share("joint", NAMES, tokens) == 1


def test_sentences_without_names_do_not_count():
    unmarked = in_columns(OTHERS, "{word}\tO")
    assert not share("ner", NAMES + unmarked, unmarked)
    assert share("ner", NAMES + unmarked, NAMES) == 1


def test_the_tokens_of_a_repeated_sentence_are_not_its_tags_renamed():
    repeated = TEST[:1] * 30
    assert not share("pos", in_columns(repeated, "{word}\t{tag}"), laid_out(repeated, between="\n") + "\nend")
    assert not share("ner", "青河\tB-LOC\n岸\tO\n\n" * 30, "青河\n岸\n" * 30 + " ")
