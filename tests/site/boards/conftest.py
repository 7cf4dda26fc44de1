"""A bakeoff with three corpora of segmentation, in which the number of wrong sentences decides each score."""

import pytest
import tomli_w

from tests.bakeoffs import run_text

CORPORA = ["ws/news", "ws/web", "ws/talk"]
WRONG = {"Alder": [0, 30, 10], "Birch": [2, 0, 40], "Cedar": [50, 50, 60], "Dogwood": [0, None, None]}


def runs_of(wrong):
    return [
        {"team": team, "corpus": corpus.removeprefix("ws/"), "text": run_text(sentences)}
        for team, by_corpus in wrong.items()
        for corpus, sentences in zip(CORPORA, by_corpus, strict=True)
        if sentences is not None
    ]


@pytest.fixture
def three(load, clock, tmp_path):
    """Load it, with results that are public. `board` has the keys of a manifest's board, and `web` of a corpus."""
    (tmp_path / "talk.txt").write_text("山 上 有 雪 。\n" * 10)

    def three(board=None, *, wrong=WRONG, more="", web=None, **settings):
        files = {"task": "ws", "truth": "truth.txt", "development": "development.txt"}
        sections = [
            ("corpus", files | {"slug": "web", "title": "Web"} | (web or {})),
            ("corpus", files | {"slug": "talk", "title": "Talk", "development": "talk.txt"}),
        ]
        if board is not None:
            sections.append(("board", {"slug": "all", "title": "All texts", "corpora": CORPORA} | board))
        toml = "".join(f"\n[[{kind}]]\n{tomli_w.dumps(keys)}" for kind, keys in sections)
        clock.to("results_public")
        return load(runs=runs_of(wrong), more=f"{more}\n{toml}", **settings).bakeoff

    return three
