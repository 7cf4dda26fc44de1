import json
import random

import numpy as np
import pytest

from scoring import Checker, File, Refusal, Scorer, make_task, rank_ranges
from scoring.analysis import Analyst
from scoring.comparison import compare
from scoring.formats.records import cells
from scoring.formats.trec import pairs
from tests.library.helpers import file, refusal, score, scorer
from tests.library.retrieval import oracle

QUERIES = "id\ttext\n1\tred kite\n2\tosprey nest\n3\tmerlin\n"
QRELS = "1 0 a 2\n1 0 b 1\n1 0 c -1\n2 0 d 1\n"
LISTED = [("1", "c", 3.5), ("1", "a", 2), ("2", "e", 0.5), ("2", "d", -1), ("3", "a", 1)]
RUN = "".join(f"{query} Q0 {document} 1 {value} mine\n" for query, document, value in LISTED)
# Ids that share long openings, that open each other, and that sort otherwise as numbers or as signed bytes.
DOCUMENTS = [
    opening + str(number) for opening in ("", "é", "document", "clueweb12-0000tw-00-") for number in range(40)
]
# Some are equal in single precision only.
SCORES = ["1", "1.00000001", "1.000001", "0", "-0.0", "-2.5", "-3", "1e-50", "1e300", "1e200", "-inf", "7E1"]


def random_files(rng):
    pool = rng.sample(DOCUMENTS, rng.choice([6, 30, 160]))
    qrels, run = ["0 0 judged 1\n"], ["0 Q0 listed 1 1 name\n"]
    for query in range(rng.randint(1, 6)):
        judged = rng.sample(pool, rng.choice([0, 1, len(pool) // 2]))
        qrels += [f"{query} 0 {document} {rng.choice([-1, 0, 1, 1, 2, 3])}\n" for document in judged]
        qrels += [f"{query} 0 other 0\n"] * bool(judged)
        for document in rng.sample(pool, rng.choice([0, 2, len(pool)])):
            value = rng.choice(SCORES) if rng.random() < 0.7 else rng.gauss(0, 1)
            run.append(f"{query}\tQ0  {document} {rng.randrange(9)} {value} name\n")
    rng.shuffle(qrels)
    rng.shuffle(run)
    return "".join(qrels), "".join(run)


def test_every_metric_equals_trec_evals(monkeypatch):
    monkeypatch.setattr(pairs, "CHUNK_BYTES", 500)
    rng = random.Random(0)
    for _ in range(120):
        qrels, run = random_files(rng)
        level = rng.choice([1, 1, 2])
        expected = oracle.metrics(qrels, run, level)
        assert score("retrieval", qrels, run, relevant_from=level).metrics == pytest.approx(expected)


def test_no_figure_rests_on_hashes_being_different(monkeypatch):
    monkeypatch.setattr(cells, "MULTIPLIER", np.uint64(2**62))
    qrels, run = random_files(random.Random(5))
    assert score("retrieval", qrels, run).metrics == pytest.approx(oracle.metrics(qrels, run))


def test_checkthat_has_trec_evals_figures(data):
    folder = data / "recent"
    [(run, figures)] = json.loads((folder / "expected.json").read_text())["retrieval/checkthat"].items()
    for queries in (None, File.read(folder / "checkthat/queries.tsv")):
        task = make_task("retrieval", "", {"rank_by": "map@5"})
        prepared = Scorer(task, File.read(folder / "checkthat/truth.qrels"), input=queries)
        [result] = prepared.score([File.read(folder / run)])
        assert {key: result.metrics[key] for key in figures} == pytest.approx(figures, abs=1e-6)
        assert (list(result.intervals), result.notices) == (["map@5"], [])


def written(form, header=""):
    return header + "".join(form.format(*line) + "\r\n" for line in LISTED)


@pytest.mark.parametrize(
    "run",
    [
        written("{} {} {}"),
        written("{}\t{}\t{}\n", "# made by hand\n\nquery-id\tcorpus-id\tscore\n"),
        written("{2} {0} {1} 1", "score qid docno rank\n"),
        written("{},Q0,{},1,{},mine"),
        written('"{}";"{}";{}', "Run one;;\ntopic;doc_id;score\n"),
        written("{}\tQ0\t{}\t1\t{}\tmy best run"),
        written('{{"query_id": {}, "doc_id": "{}", "score": {}}}'),
        json.dumps({"1": {"c": 3.5, "a": 2}, "2": {"e": 0.5, "d": -1}, "3": {"a": 1}}, indent=1),
        written("00{} {} {}"),
    ],
)
def test_a_run_is_read_in_each_usual_layout(run):
    result = score("retrieval", QRELS, run, input=QUERIES)
    assert (result.metrics, result.notices) == (pytest.approx(oracle.metrics(QRELS, RUN)), [])


@pytest.mark.parametrize(
    "qrels",
    [
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t1\n2\td\t1\n2\tx y\t0\n",
        "1 Q0 a 2.0\n2 Q0 d 1\n1 Q0 b 1\n1 Q0 a 2\n",
        '{"1": {"a": 2, "b": 1}, "2": {"d": 1}}',
    ],
)
def test_judgements_are_read_in_each_usual_layout(qrels):
    assert score("retrieval", qrels, RUN).metrics == pytest.approx(oracle.metrics(QRELS, RUN))


@pytest.mark.parametrize(
    "queries",
    [
        "1\tred kite\n2\tosprey nest\n",
        "1:red kite\n2:osprey nest\n",
        "1 red kite\n2 osprey, nest\n",
        '{"text": "red kite", "_id": "1"}\n{"text": "osprey", "_id": "2"}\n',
        "<top>\n<num> Number: 001\n<title> Topic: red\nkite\n<desc> Birds\n</top>\n<top><num>002</num></top>",
        '<topics>\n<topic number="1"><query>red kite</query></topic>\n<topic number="2"></topic></topics>',
    ],
)
def test_queries_are_read_in_each_usual_layout_and_released_as_they_are(queries):
    analyst = Analyst(make_task("retrieval"), file(QRELS), input=file(queries))
    assert analyst.input == queries
    assert analyst.checker.check(file(analyst.checker.sample())) == []
    assert analyst.review(file(RUN)).show(0)[0].pieces[0].text == "1: red kite"


@pytest.mark.parametrize(
    ("run", "line", "cause"),
    [
        (RUN + "3 Q0 b 2", 6, "This line has 4 fields. A run has six"),
        (RUN + "3 Q0 b 2\n1 mine\n", 6, "4 fields"),
        (RUN + "\n3 b 2\n", 7, "all need the same"),
        (QRELS, 1, "A run has six"),
        (RUN.replace("0.5", "0,5"), 3, "“0,5” where a number belongs"),
        (RUN.replace("0.5", "nan"), 3, "“nan” where a number belongs"),
        (RUN + "1 Q0 c 3 0 mine\n", 6, "“c” is listed twice for this query, first on line 1"),
        (RUN.replace(" d ", f" {'d' * 1001} "), 4, "at most 1,000 bytes"),
        ("7 a 1\n8 a 1\n", 1, "another corpus or round"),
        ("".join(f"1\td{rank}\t{rank}\n" for rank in range(1, 11)), 1, "counts up like ranks"),
        ("qid,docno,rank\n" + "".join(f"1,d{row},{row * 7 % 10}\n" for row in range(10)), 2, "like ranks"),
        (" \n", None, "no rows of data"),
    ],
)
def test_the_check_names_the_line_and_the_cause(run, line, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        Checker(make_task("retrieval"), file(QUERIES)).check(file(run))
    assert caught.value.line == line


@pytest.mark.parametrize(("step", "notice"), [(0, "Most scores tie"), (0.1, "The scores rise")])
def test_scores_that_do_not_give_the_order_of_the_lines_get_a_notice(step, notice):
    run = "".join(f"1 Q0 d{rank} {rank} {rank * step} mine\n" for rank in range(10))
    assert notice in score("retrieval", QRELS, run).notices[-1]


@pytest.mark.parametrize(
    ("qrels", "queries", "cause"),
    [
        (QRELS + "1 0 a 1\n", QUERIES, "another grade for this query on line 1"),
        ("1 a 0.5\n", QUERIES, "not a small whole number"),
        (RUN, QUERIES, "Judgements have four"),
        (QRELS + "9 0 a 1\n", QUERIES, "“9” is judged, but the input lacks it"),
        (QRELS, "id,text,best\n1,red kite,a b\n2,osprey,d\n", "“best” holds the true answers"),
        (
            QRELS,
            '{"id": 1, "good": [{"docid": "a", "text": "x y"}, {"docid": "b"}]}\n{"id": 2, "good": ["d"]}',
            "true answers",
        ),
        (QRELS, "red kite\nosprey nest\n", "option id"),
        (QRELS, QUERIES + "1\tagain\n", "repeated from line 2"),
    ],
)
def test_a_faulty_test_set_is_refused(qrels, queries, cause):
    assert cause in refusal("retrieval", qrels, RUN, input=queries).cause


def test_nothing_that_a_team_gets_or_is_told_shows_which_queries_are_judged():
    rng = random.Random(0)
    queries = "".join(f"{query}\ttopic {query}\n" for query in range(8))
    runs = [file(f"{query} a 1\n9 a 1\n") for query in range(8)]
    seen = set()
    for _ in range(10):
        qrels = "".join(
            f"{query} 0 {rng.choice('ab')} 1\n" for query in rng.sample(range(8), rng.randint(1, 8))
        )
        prepared = scorer("retrieval", qrels, input=queries)
        notices = [result.notices for result in prepared.score(runs)]
        assert notices == list(map(prepared.checker.check, runs))
        seen.add(repr((prepared.input, prepared.checker.sample(), notices)))
    assert len(seen) == 1
    assert notices[0] == [
        "The run has no documents for 7 queries of 8, first “1”. It earns nothing there.",
        "1 query is not in the input and was left out, first “9”.",
    ]


def test_ids_that_pandas_wrote_as_fractions_or_that_look_like_a_header_are_kept():
    assert score("retrieval", "1 0 7 1\n", "1.0 7.0 0.5\n1.0 80.0 0.25\n").metrics["map"] == 1
    assert score("retrieval", "q 0 target 1\n", "q,target,0.5\nr,x,0.25\n").metrics["map"] == 1


def test_a_run_may_be_far_longer_than_its_queries():
    queries = "".join(f"{query}\tx\n" for query in range(20))
    run = "".join(f"{line // 6000} d{line} -{line}\n" for line in range(120_000))
    assert Checker(make_task("retrieval"), file(queries)).check(file(run)) == []


def test_the_baseline_lists_the_documents_that_were_most_often_relevant():
    prepared = scorer("retrieval", QRELS, input=QUERIES)
    baseline = prepared.checker.baseline(file("7 0 a 1\n7 0 d 1\n8 0 d 1\n8 0 c 0\n"))
    assert baseline.startswith("1 Q0 d 1 2 baseline\n1 Q0 a 2 1 baseline\n2 ")
    assert not prepared.task.has_baseline(file("a query\ta good passage\ta bad one\n").decode())


def test_every_metric_ranks_and_compares():
    qrels = "".join(f"{query} a 1\n" for query in range(40))
    worse = "".join(f"{query} {'ab'[query % 2]} 1\n" for query in range(40))
    for key in oracle.measures():
        prepared = scorer("retrieval", qrels, rank_by=key)
        results = prepared.score([file(qrels), file(worse)])
        low, high = results[1].intervals[key]
        assert low < results[1].metrics[key] < high
        assert rank_ranges(results) == [(1, 1), (2, 2)]
        assert compare(prepared, results, [(0, 1)])[0].won == 20


def test_scores_by_the_length_of_the_query_need_every_query_to_be_judged():
    for qrels, has_lengths in ((QRELS, False), (QRELS + "3 0 a 1\n", True)):
        review = Analyst(make_task("retrieval"), file(qrels), input=file(QUERIES)).review(file(RUN))
        assert (review.lengths is not None) == has_lengths


def test_the_review_has_the_relevant_documents_that_are_low_or_absent():
    analyst = Analyst(make_task("retrieval"), file(QRELS + "3 0 a 1\n4 0 z 1\n"))
    review = analyst.review(file(RUN))
    assert [mistake[2:5] for mistake in review.mistakes] == [
        ("ranked too low", "a", "#2"),
        ("not listed", "b", ""),
        ("ranked too low", "d", "#2"),
        ("no list", "z", ""),
    ]
    assert [piece for piece in review.show(0)[2].pieces if piece.tag] == [
        ("c", True, "#1"),
        ("a", False, "#2"),
    ]
