import json
from random import Random

import pytest

from tests.library.exposure.leaks import share
from tests.library.spans.test_spans import lines, table

random = Random(0)
IDS = [f"q{number}" for number in range(40)]
WORDS = [
    ["".join(random.choices("abcdefgh", k=random.randint(3, 8))) for _ in range(4 + row % 4)]
    for row in range(40)
]
TEXTS = list(map(" ".join, WORDS))
SPANS = [[[len(words[0]) + 1, len(words[0]) + 1 + len(words[1]), "X"]] for words in WORDS]
TRUTH = lines(id=IDS, text=TEXTS, spans=SPANS)

# Each query's candidates. The first two are relevant.
POOLS = [[f"doc-{number}" for number in random.sample(range(900), 8)] for _ in IDS]
QUERIES = table(*zip(IDS, TEXTS, strict=True), separator="\t")


def rows(form, documents=8, pools=POOLS):
    return "".join(
        form.format(id=id, text=text, document=document, grade=int(rank < 2), rank=rank) + "\n"
        for id, text, pool in zip(IDS, TEXTS, pools, strict=True)
        for rank, document in sorted(enumerate(pool[:documents]), key=lambda pair: pair[1])
    )


QRELS = rows("{id} 0 {document} {grade}")


@pytest.mark.parametrize(
    "other",
    [
        table(
            ("id", "offsets"), *((id, list(range(*span[:2]))) for id, [span] in zip(IDS, SPANS, strict=True))
        ),
        lines(text=TEXTS, entities=[[{"start": start, "end": end}] for [[start, end, _]] in SPANS]),
        table(("text", "phrase"), *((" ".join(words), words[1]) for words in WORDS)),
        "".join(f"{word} {'B-X' if at == 1 else 'O'}\n" for words in WORDS for at, word in enumerate(words)),
    ],
    ids=["characters", "objects", "quoted", "tags"],
)
def test_spans_are_found_in_another_spelling(other):
    assert share("spans", TRUTH, other) > 0.7


def test_texts_with_no_spans_or_with_others_hold_no_answers():
    assert not share("spans", TRUTH, lambda release: release.input)
    assert not share("spans", TRUTH, lines(id=IDS, text=TEXTS, spans=[[[0, 2, "X"]]] * 40))
    alike = lines(id=IDS, text=[" ".join(words[:4]) for words in WORDS], spans=SPANS)
    assert not share("spans", alike, lambda release: release.input)
    everything = lines(id=IDS, text=TEXTS, spans=[[[0, len(text)]] for text in TEXTS])
    assert not share("spans", everything, lambda release: release.input)


@pytest.mark.parametrize(
    "other",
    [
        rows("{id}\t{document}\t{grade}"),
        rows("{document},{id}", documents=2),
        rows("{text}\t{document}", documents=2),
        lines(query=TEXTS, positives=[[{"docid": id} for id in pool[:2]] for pool in POOLS]),
        json.dumps({id: {pool[0]: 1, pool[1]: 1, pool[2]: 0} for id, pool in zip(IDS, POOLS, strict=True)}),
    ],
    ids=["graded", "relevant alone", "by text", "listed", "nested"],
)
def test_judgements_are_found_in_another_layout(other):
    assert share("retrieval", QRELS, other, input=QUERIES) == 1


@pytest.mark.parametrize(
    "other",
    [
        QUERIES,
        rows("{id} Q0 {document} {rank} 1.0 bm25", pools=[random.sample(pool, 8) for pool in POOLS]),
        rows("{id} 0 {document} {grade}", pools=POOLS[::-1]),
        rows("{document}\t{text}"),
    ],
    ids=["queries", "candidates", "other judgements", "collection"],
)
def test_what_teams_need_to_search_holds_no_judgements(other):
    assert not share("retrieval", QRELS, other, input=QUERIES)
