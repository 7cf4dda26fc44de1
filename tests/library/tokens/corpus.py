"""One small corpus, in every layout."""

import json

WORDS = [["Mira", "Olsen", "visited", "Tolsk", ",", "#", "3/4"], ["#", "Velmar", "Bank", "opened", "12"]]
NAMES = [["B-PER", "I-PER", "O", "B-LOC", "O", "O", "O"], ["O", "B-ORG", "I-ORG", "O", "O"]]
PARTS = [["NNP", "NNP", "VBD", "NNP", "P", "SYM", "CD"], ["SYM", "NNP", "NNP", "VBD", "CD"]]
CHUNKS = [["B-NP", "I-NP", "B-VP", "B-NP", "O", "O", "B-NP"], ["O", "B-NP", "I-NP", "B-VP", "B-NP"]]
OUTSIDE = [["O"] * len(sentence) for sentence in WORDS]
INPUT = "".join("\n".join(sentence) + "\n\n" for sentence in WORDS)


def lines(row, tags=NAMES, *, above="", below="\n", header="", other=OUTSIDE):
    """`row` is a token's line, and `above` what stands before each sentence."""
    text = header
    for sentence, columns in enumerate(zip(WORDS, tags, PARTS, CHUNKS, other, strict=True)):
        text += above.format(sentence=sentence)
        for number, cells in enumerate(zip(*columns, strict=True), 1):
            named = dict(zip(("word", "tag", "part", "chunk", "other"), cells, strict=True))
            opening = f"Sentence: {sentence}" if number == 1 else ""
            text += row.format(number=number, sentence=sentence, opening=opening, **named) + "\n"
        text += below
    return text


def records(**fields):
    rows = zip(*fields.values(), strict=True)
    return "".join(json.dumps(dict(zip(fields, row, strict=True))) + "\n" for row in rows)


def spans(*names):
    """The corpus's names, or others in its first sentence."""
    given = [names, []] if names else [[(0, 10, "PER"), (19, 24, "LOC")], [(2, 13, "ORG")]]
    keys = ("start", "end", "label")
    by_sentence = [[dict(zip(keys, span, strict=True)) for span in sentence] for sentence in given]
    return records(text=list(map(" ".join, WORDS)), spans=by_sentence)


def layouts(tags):
    return {
        "two columns": lines("{word}\t{tag}", tags),
        "numbered": lines("{number}\t{word}\t{tag}", tags),
        "numbered without blank lines": lines("{number} {word} {tag}", tags, below=""),
        "tag in the middle": lines(
            "{number}\t{word}\t{tag}\t-\tann1", tags, above="# sent_id = {sentence}\n"
        ),
        "empty cells": lines("{word}\t\t{tag}\t", tags),
        "id comments": lines("{word} _ _ {tag}", tags, above="# id 7f-{sentence}\tdomain=en\n"),
        "spaced comments": lines("{word} _ _ {tag}", tags, above="# id 7f-{sentence} domain=en\n"),
        "source comments": lines("{number}\t{word}\t{tag}", tags, above="#\thttp://a.example\t[2009]\n"),
        "short comments": lines("{word}\t{tag}", tags, above="# {sentence}\n#text=a b\n# A new sentence\n"),
        "keyword comments": lines(
            "{word} {tag}", tags, above="#sent{sentence}\n# sentence\n#id: 9{sentence}\n"
        ),
        "comments alone part sentences": lines("{word}\t{tag}", tags, above="# id 9{sentence}\n", below=""),
        "sentence ids": lines("{sentence},{word},{tag}", tags, header="sentence_id,words,labels\n", below=""),
        "titles": lines('{sentence},,"{word}",{tag}', tags, header="sep=,\nTest set,,,\nsent_id,,word,tag\n"),
        "quoted cells": lines('"{number}"\t"{word}"\t"{tag}"', tags),
        "ids last": lines("{tag};{word};{sentence}", tags, header="Tag;Token;Sentence\n", below=""),
        "ids without a header": lines("s{sentence}\t{word}\t{tag}", tags, below=""),
        "one id a sentence": lines(
            '{opening},"{word}",{tag}', tags, header="Sentence #,Word,Tag\n", below=""
        ),
        "lists": records(id=["0", "1"], tokens=WORDS, tags=tags),
        "a token a record": lines(
            '{{"sent_id": {sentence}, "word": "{word}", "label": "{tag}"}}', tags, below=""
        ),
        "word/TAG": "".join(
            " ".join(map("/".join, zip(*pair, strict=True))) + "\n" for pair in zip(WORDS, tags, strict=True)
        ),
        "CoNLL-U": lines("{number}\t{word}\t_\t{tag}\t_\t_\t0\t_\t_\t_", tags),
    }


PLAIN = lines("{word}\t{tag}")
TAGGED = lines("{word}\t{tag}", PARTS)
