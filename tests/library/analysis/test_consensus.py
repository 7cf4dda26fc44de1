from scoring import make_task
from scoring.analysis import Analyst
from scoring.consensus import Consensus
from tests.library.helpers import file


def consensus_of(runs):
    analyst = Analyst(make_task("ws"), file("甲乙 丙 丁\n" * 40))
    consensus = Consensus(analyst.rows)
    for team, lines in runs:
        text = "".join(lines.get(row, "甲乙 丙 丁") + "\n" for row in range(40))
        consensus.add(team, analyst.review(file(text)))
    return consensus


def test_only_what_nearly_all_get_wrong_in_the_same_way_is_suspect():
    ways = ["甲 乙 丙 丁", "甲乙丙 丁", "甲乙 丙丁", "甲 乙丙 丁", "甲乙丙丁"]
    runs = [
        (team, {0: ways[0], 1: ways[team], 2: ways[1] if team else "甲乙 丙 丁", 3 + team // 3: ways[2]})
        for team in range(5)
    ]
    suspects = [(mistake.row, mistake.given, votes) for mistake, votes in consensus_of(runs).suspects()]
    assert suspects == [(0, "甲 乙", 5), (2, "甲乙丙", 4)]


def test_copies_and_variants_do_not_make_a_majority():
    wrong = {0: "甲 乙 丙 丁"}
    assert consensus_of([(team, wrong) for team in range(5)]).suspects() == []
    assert consensus_of([("one", wrong | {row: "甲乙丙 丁"}) for row in range(1, 6)]).suspects() == []


def test_twins_share_their_mistakes_and_belong_to_different_teams():
    base = dict.fromkeys(range(20), "甲 乙 丙 丁")
    runs = [
        ("a", base),
        ("a", base),
        ("b", base | {25: "甲乙丙 丁"}),
        ("c", dict.fromkeys(range(20), "甲乙丙 丁")),
    ]
    runs += [("d", {30: "甲乙丙 丁"}), ("e", {31: "甲乙丙 丁"})]
    twins = [(pair.first, pair.second, pair.same, pair.wrong) for pair in consensus_of(runs).twins()]
    assert twins == [(0, 2, 20, 21), (1, 2, 20, 21)]
