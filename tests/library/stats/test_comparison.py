import json

import numpy as np
import pytest
import scipy.stats

from scoring import File, Scorer, make_task, rank_ranges
from scoring.comparison import compare
from tests.library.helpers import bakeoff, file, scorer
from tests.library.stats.runs import TRUTH, run_wrong_in


def compared(*wrong):
    prepared = scorer("ws", TRUTH)
    return compare(
        prepared, prepared.score([run_wrong_in(sentences) for sentences in wrong]), [(0, 1), (1, 0)]
    )


@pytest.fixture(scope="module")
def wnut(data):
    prepared = Scorer(make_task("ner"), File.read(data / "wnut17/truth.conll"))
    return prepared, prepared.score(
        [File.read(path, path.stem) for path in sorted((data / "wnut17/runs").iterdir())]
    )


def gap_in_f(results):
    """For scipy: the difference in F, from numbers of the rows of both tallies."""
    counts = np.vstack([result.tally[:, :3] for result in results])

    def f_score(rows):
        true, predicted, right = (column[rows].sum(axis=-1) for column in counts.T.copy())
        return 2 * right / (true + predicted)

    def gap(first, second, axis):
        return f_score(first) - f_score(second)

    return np.arange(len(counts)).reshape(2, -1), gap


def test_p_and_the_interval_agree_with_scipy_on_real_runs(wnut):
    prepared, results = wnut
    for pair in [(6, 2), (5, 4), (0, 3)]:
        [ours] = compare(prepared, results, [pair])
        rows, gap = gap_in_f([results[place] for place in pair])
        test = scipy.stats.permutation_test(rows, gap, permutation_type="samples", batch=500, rng=1)
        assert ours.p == pytest.approx(test.pvalue, abs=0.006 + 0.04 * ours.p)
        resampled = scipy.stats.bootstrap(rows, gap, paired=True, method="percentile", batch=500, rng=1)
        assert ours.interval == pytest.approx(tuple(resampled.confidence_interval), abs=0.002)


def test_on_wnut_drexel_is_alone_in_last_place_and_nobody_in_first(wnut):
    ranges = dict(zip((result.name for result in wnut[1]), rank_ranges(wnut[1]), strict=True))
    assert ranges.pop("drexel_cci") == (7, 7)
    assert max(worst for _, worst in ranges.values()) == 6
    assert (1, 1) not in ranges.values()
    assert sum(best == 1 for best, _ in ranges.values()) == 5


def test_a_pairs_figures_do_not_depend_on_the_other_runs(wnut):
    prepared, results = wnut
    assert compare(prepared, results, [(0, 1), (5, 2)])[1] == compare(prepared, results[2::3], [(1, 0)])[0]


def test_identical_runs_have_p_one_and_tie_everywhere():
    same, _ = compared(range(50), range(50))
    assert (same.difference, same.interval, same.p, same.tied) == (0, (0, 0), 1, 400)


@pytest.mark.parametrize(("won", "lost"), [(1, 0), (5, 0), (6, 0), (9, 4)])
def test_runs_that_differ_in_few_sentences_get_the_exact_sign_test(won, lost):
    figures, _ = compared(range(100, 100 + lost), range(won))
    assert figures.p == pytest.approx(scipy.stats.binomtest(won, won + lost).pvalue)
    assert (figures.won, figures.lost, figures.tied) == (won, lost, 400 - won - lost)


def test_the_order_of_a_pair_only_turns_the_signs():
    forth, back = compared(range(60), range(40, 120))
    assert (forth.p, forth.won, forth.difference) == (back.p, back.lost, -back.difference)
    assert forth.interval == pytest.approx((-back.interval[1], -back.interval[0]))


def test_whole_documents_are_swapped():
    documents = "".join(f"{row // 10}\n" for row in range(400))
    prepared = scorer("ws", TRUTH, documents=documents)
    [figures] = compare(prepared, prepared.score([run_wrong_in([]), run_wrong_in(range(30))]), [(0, 1)])
    assert (figures.p, figures.won) == (0.25, 30)


def test_a_name_invented_in_a_sentence_without_names_loses_that_sentence():
    prepared = scorer("ner", "a B-X\n\nb O\n")
    [figures] = compare(
        prepared, prepared.score([file("a B-X\n\nb O\n"), file("a B-X\n\nb B-X\n")]), [(0, 1)]
    )
    assert (figures.won, figures.lost, figures.tied) == (1, 0, 1)


@pytest.mark.parametrize(("runs", "pairs"), [(1, 0), (3, 3), (11, 10)])
def test_the_command_compares_all_pairs_of_a_few_runs_and_neighbours_of_many(tmp_path, runs, pairs):
    paths = [tmp_path / name for name in ["truth", *map(str, range(runs))]]
    for wrong, path in enumerate(paths):
        path.write_bytes(run_wrong_in(range(10 * wrong)).data)
    arguments = ["score", "ws", "--truth", *map(str, paths)]
    printed = json.loads(bakeoff(*arguments, "--json").stdout)["comparisons"]
    assert len(printed) == bakeoff(*arguments).stdout.count(" against ") == pairs
    assert all(pair["difference"] > 0 and pair["lost"] == 0 for pair in printed)


def test_the_commands_verdicts_are_those_that_its_ranks_follow(tmp_path):
    paths = [tmp_path / f"run{wrong}" for wrong in (0, 6, 7, 8, 9, 60)]
    for path in paths:
        path.write_bytes(run_wrong_in(range(int(path.name.removeprefix("run")))).data)
    arguments = ["score", "ws", "--truth", *map(str, [paths[0], *paths])]
    printed = json.loads(bakeoff(*arguments, "--json").stdout)
    separated = [pair for pair in printed["comparisons"] if pair["is_separated"]]
    for run in printed["runs"]:
        better, worse = (sum(pair[side] == run["name"] for pair in separated) for side in ("second", "first"))
        assert run["rank_range"] == [1 + better, len(paths) - worse]
    text = bakeoff(*arguments).stdout
    assert text.count("not separated") == len(printed["comparisons"]) - len(separated)
    assert "not separated [1]" in text and "the table tests 15 pairs at once" in text
    assert "run0 is significantly better than " in bakeoff(*arguments[:5], arguments[-1]).stdout


class CountingMemo(dict):
    puts = 0

    def put(self, key, value, size):
        self[key] = value
        self.puts += 1


def test_a_memo_changes_no_figure_and_each_run_is_swapped_once():
    prepared = scorer("ws", TRUTH)
    results = prepared.score([run_wrong_in(range(start, end)) for start, end in [(0, 20), (14, 30), (4, 38)]])
    pairs = [(0, 1), (0, 2), (2, 1), (1, 0)]
    memo = CountingMemo()
    one_by_one = [compare(prepared, [results[place] for place in pair], [(0, 1)], memo)[0] for pair in pairs]
    assert one_by_one == compare(prepared, results, pairs)
    assert memo.puts == len(results)
