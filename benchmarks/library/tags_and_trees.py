"""The task wspos beside sets of spans, and parse beside the script of CoNLL 2018."""

import io
import random
import runpy
from collections.abc import Sequence
from itertools import chain

from benchmarks.tools import oracles, targets
from benchmarks.tools.timing import Setup
from scoring import File, Scorer, make_task
from tests.library.trees import oracle

SCRIPT_NAMES = {"las": "LAS", "uas": "UAS", "clas": "CLAS", "upos": "UPOS", "words": "Words"}
TaggedSpans = list[tuple[int, int, str]]


def words_and_tags(setup: Setup) -> None:
    targets.heading("Words and their tags")
    folder = setup.data / "recent/evahan"
    truth, run = File.read(folder / "truth.txt"), File.read(folder / "runs/maxmatch.txt")
    _time_words("EvaHan", truth, run)
    _time_words("EvaHan × 20", _repeated(truth, 20), _repeated(run, 20))


def parsing(setup: Setup) -> None:
    targets.heading("Dependency parsing")
    folder = setup.data / "recent/gsdsimp"
    truth, run = File.read(folder / "truth.conllu"), File.read(folder / "runs/noisy.conllu")
    time_trees(setup, "GSDSimp", truth, run)
    time_trees(setup, "GSDSimp × 10", _repeated(truth, 10), _repeated(run, 10))
    rng = random.Random(0)
    generated = "".join(oracle.random_trees(rng, "".join(rng.choices("ab", k=30))) for _ in range(500))
    faulty = oracle.with_errors(rng, generated)
    time_trees(
        setup,
        "Generated, 30% multiword tokens",
        File("truth", generated.encode()),
        File("run", faulty.encode()),
    )


def time_trees(setup: Setup, name: str, truth: File, run: File) -> None:
    scorer = Scorer(make_task("parse"), truth)
    if setup.conll2018:
        script = runpy.run_path(str(setup.conll2018))
        gold = script["load_conllu"](io.StringIO(truth.data.decode()))

        def their_scores() -> dict[str, float]:
            scores = script["evaluate"](gold, script["load_conllu"](io.StringIO(run.data.decode())))
            return {key: scores[their_key].f1 for key, their_key in SCRIPT_NAMES.items()}

        oracles.report_scores(name, scorer, run, "conll18_ud_eval.py", their_scores, least=20)
    else:
        targets.without_peer(f"{name}, all scores", "", "--conll2018")

    # These runs keep the true sentences. The plain rules are quicker than the script, and get them ready read.
    true, given = (list(map(oracle.read, file.data.decode().strip().split("\n\n"))) for file in (truth, run))

    def of_resample(rows: Sequence[int]) -> float:
        right = words = 0.0
        for row in rows:
            words += len(true[row]) + len(given[row])
            right += oracle.metrics(true[row], given[row])["las"] * (len(true[row]) + len(given[row]))
        return right / words

    oracles.report_interval(name, scorer, run, of_resample)


def _time_words(name: str, truth: File, run: File) -> None:
    """Sets of spans are what EvaHan's scorer compares, and are far quicker than seqeval on characters."""
    true, given = _spans_by_line(truth), _spans_by_line(run)
    tagged = set(chain.from_iterable(true))
    bare = {(start, end) for start, end, _tag in tagged}

    def their_scores() -> dict[str, float]:
        spans = list(chain.from_iterable(_spans_by_line(run)))
        total = len(spans) + len(tagged)
        right_words = sum((start, end) in bare for start, end, _tag in spans)
        return {"f1": 2 * len(tagged.intersection(spans)) / total, "ws_f1": 2 * right_words / total}

    def of_resample(rows: Sequence[int]) -> float:
        right = sum(len(tagged.intersection(given[row])) for row in rows)
        return 2 * right / sum(len(true[row]) + len(given[row]) for row in rows)

    scorer = Scorer(make_task("wspos"), truth)
    oracles.report_scores(name, scorer, run, "Sets of spans", their_scores)
    oracles.report_interval(name, scorer, run, of_resample)


def _spans_by_line(file: File) -> list[TaggedSpans]:
    lines: list[TaggedSpans] = []
    end = 0
    for line in filter(str.strip, file.data.decode("utf-8-sig").split("\n")):
        lines.append([])
        for field in line.split():
            word, _slash, tag = field.rpartition("/")
            lines[-1].append((end, end + len(word), tag))
            end += len(word)
    return lines


def _repeated(file: File, times: int) -> File:
    return File(file.name, (file.data.rstrip() + b"\n\n") * times)
