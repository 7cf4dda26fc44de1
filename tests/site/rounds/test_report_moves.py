"""The report's moves from live to final, and a team's row of a board."""

import csv
import io

from submissions.exchange.exports import Kind
from tests.site.rounds import manifests
from tests.site.rounds.manifests import LIVE, SEED, day
from tests.site.rounds.test_exports import BOARD, CORPORA, exported, runs_in


def test_they_have_the_figures_of_the_final_tables(tmp_path, clock):
    manifests.load(
        tmp_path, corpora=CORPORA, board=[BOARD], live_seed=SEED, round=[LIVE], runs=runs_in("evaluation")
    )
    clock.now = day(80)
    files = exported(Kind.REPORT)

    def rows(name):
        return list(csv.DictReader(io.StringIO(files[f"{name}.csv"].removeprefix("\ufeff"))))

    moves = rows("tables/moves-label-sw-closed")
    final = rows("tables/results-label-sw-closed")[:2]
    assert [(row["Team"], row["Final rank"]) for row in moves] == [
        (row["Team"], row["Could rank"]) for row in final
    ]
    for row in moves:
        assert abs(float(row["Final"]) - float(row["Live"]) - float(row["Change"])) < 0.0002
    assert "tables/moves-label-sw-closed" in files["report.tex"]

    best = rows("tables/board-all-closed")[0]
    [on_board] = [row for row in rows("teams/team-1") if row["Corpus"] == "All"]
    assert (on_board["Place"], on_board["95% from"]) == ("1 of 2", best["95% from"])
    assert on_board["Score"] == on_board["Best"]
