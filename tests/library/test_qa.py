import json
import re
import string
import unicodedata
from collections import Counter
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.helpers import refusal, score, scorer


def squad(*answer_lists):
    qas = [
        {
            "id": f"q{number}",
            "question": f"{9 - number}?",
            "answers": [{"text": text, "answer_start": 0} for text in answers],
        }
        for number, answers in enumerate(answer_lists)
    ]
    return json.dumps(
        {"data": [{"title": "t", "paragraphs": [{"context": "context", "qas": qas}]}]}, indent=1
    )


def slow_tokens(answer, language):
    kept = [char for char in answer.lower() if char not in string.punctuation]
    if language == "zh":
        kept = [char for char in kept if unicodedata.category(char)[0] != "P"]
        return re.findall(r"[\u4e00-\u9fa5]|[^\s\u4e00-\u9fa5]+", "".join(kept))
    return re.sub(r"\b(a|an|the)\b", " ", "".join(kept)).split()


def slow_f1(given, true):
    shared = (Counter(given) & Counter(true)).total()
    return 2 * shared / (len(given) + len(true)) if given and true else given == true


answer = st.lists(st.sampled_from([*"  \n.-《好人", "The", "a", "an", "kite", "red", "Σ"]), max_size=6).map(
    "".join
)


@pytest.mark.parametrize("language", ["en", "zh"])
@given(st.lists(st.tuples(st.lists(answer, max_size=3), st.none() | answer), min_size=1, max_size=5))
def test_equals_a_plain_version(language, questions):
    questions = [*questions, (["end"], "end")]
    f1, exact = [], []
    for answers, given_answer in questions:
        tokenized = [slow_tokens(text, language) for text in answers]
        true = list(filter(None, tokenized)) or [[]]
        tokens = slow_tokens(given_answer or "", language)
        f1.append(0 if given_answer is None else max(slow_f1(tokens, accepted) for accepted in true))
        exact.append(given_answer is not None and tokens in true)
    run = {f"q{number}": text for number, (_, text) in enumerate(questions) if text is not None}

    metrics = score(
        "qa", squad(*(answers for answers, _ in questions)), json.dumps(run), language=language
    ).metrics

    assert metrics == pytest.approx({"f1": mean(f1), "exact_match": mean(exact)})


TRUTH = squad(["red kite"], ["1902"], [])


@pytest.mark.parametrize(
    "run",
    [
        '{"q0": "kite", "q1": 1902, "q2": null}',
        '[{"id": "q2", "prediction_text": ""}, {"id": "q1", "prediction_text": "1902"}, '
        '{"id": "q0", "answer": "kite"}]',
        '{"id": "q0", "answer": "kite"}\r\n{"id": "q1", "answer": "1902"}\r\n\r\n{"id": "q2", "answer": ""}',
    ],
)
def test_the_usual_shapes_of_a_run_score_alike(run):
    assert score("qa", TRUTH, run).metrics == pytest.approx({"f1": 8 / 9, "exact_match": 2 / 3})


def test_missing_and_unknown_ids_give_notices():
    first, second = score("qa", TRUTH, '{"q0": "kite", "x": "", "y": ""}').notices
    assert "no answer to 2 questions" in first
    assert "2 ids that the input lacks" in second


@pytest.mark.parametrize(
    ("run", "line", "cause"),
    [
        ('{"other": "kite"}', 1, "another corpus"),
        ('{\n"q0": "kite",\n"q1": "19', 3, "cut short"),
        ("{'q0': 'kite'}", 1, "single quotes"),
        ('{\n"q0": ["a", "b"]}', 2, "not a string"),
        ('{"q0": "a", "q0": "b"}', None, "given twice"),
        ('{"q0": "\\ud83d"}', 1, "surrogate"),
        (TRUTH, 1, "SQuAD data file"),
        ("[" * 51 + "]" * 51, 1, "limit of 50"),
        ("[" * 100_000, 1, "limit of 50"),
    ],
    ids=range(9),
)
def test_a_bad_run_is_refused_with_line_and_cause(run, line, cause):
    refused = refusal("qa", TRUTH, run)
    assert refused.line == line
    assert cause in refused.cause


def test_the_input_is_the_same_whatever_the_answers_and_their_order():
    other = json.loads(squad([], ["x"], ["y"]))
    questions = other["data"][0]["paragraphs"][0]["qas"]
    questions[0] |= {"is_impossible": True, "plausible_answers": [{"text": "z"}]}
    questions.reverse()
    assert scorer("qa", TRUTH).input == scorer("qa", json.dumps(other)).input
    assert "answer" not in scorer("qa", TRUTH).input


def test_the_language_is_held_to_the_script_of_the_passages():
    chinese = TRUTH.replace('"context": "context"', '"context": "青河两岸的桃花今天都开了"')
    assert "not in its script" in refusal("qa", chinese, "{}", language="English").cause
