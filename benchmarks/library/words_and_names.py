"""Segmentation beside SIGHAN's `score`, and entities beside seqeval."""

import re
from itertools import chain, islice
from pathlib import Path

from seqeval.metrics import classification_report

from benchmarks.tools.peers import SIGHAN, SIGHAN_TOLERANCE
from benchmarks.tools.timing import COMMAND, Setup, heading, output_of, report, require_agreement, seconds
from scoring import File, Scorer, make_task


def segmentation(setup: Setup) -> None:
    heading("Segmentation")
    for corpus in ("pku", "cityu"):
        folder = setup.data / "sighan" / corpus
        words, truth = folder / "training_words.utf8", folder / "truth.utf8"
        _segment(setup, corpus.upper(), words, truth, folder / f"runs/{corpus}_test_result_WS_O_a.utf8")
    _segment(
        setup,
        "CITYU × 25",
        words,
        _repeated(setup, truth, 25),
        _repeated(setup, folder / "runs/cityu_test_result_WS_C_a.utf8", 25),
        repeats=1,
    )


def entities(setup: Setup) -> None:
    heading("Named entities")
    msra = setup.data / "sighan/msra"
    wnut = setup.data / "wnut17"
    truth, run = msra / "truth_resplit.bio", msra / "runs/msra_test_result_NER_C_a.utf8"
    _tag("WNUT 2017", wnut / "truth.conll", wnut / "runs/uh_ritual")
    _tag("MSRA", truth, run)
    _tag("MSRA × 10", _repeated(setup, truth, 10), _repeated(setup, run, 10), repeats=1)


def _segment(setup: Setup, name: str, words: Path, truth: Path, run: Path, repeats: int = 3) -> None:
    scorer = Scorer(make_task("ws"), File.read(truth), training=File.read(words))
    file = File.read(run)
    peers = []
    if setup.sighan_score:
        printed: list[bytes] = []
        command = ("perl", setup.sighan_score, words, truth, run)
        peers = [(SIGHAN, seconds(lambda: printed.append(output_of(*command)), repeats))]
        their_f = float(re.findall(rb"F MEASURE:\s*(\S+)", printed[0])[0])
        require_agreement(name, scorer.score([file])[0].metrics["f1"], their_f, SIGHAN_TOLERANCE)
    _report_each_interface(name, scorer, file, peers)
    ours = (COMMAND, "score", "ws", "--truth", truth, "--training", words, run)
    report(f"{name}, whole command", seconds(lambda: output_of(*ours), repeats), peers)


def _tag(name: str, truth: Path, run: Path, repeats: int = 3) -> None:
    scorer = Scorer(make_task("ner"), File.read(truth))
    file = File.read(run)
    # seqeval gets its lists ready made, so its time leaves out the reading that Bakeoff's includes.
    true = _tags(truth)
    run_tags = chain.from_iterable(_tags(run))
    predicted = [list(islice(run_tags, len(sentence))) for sentence in true]
    reports = []
    took = seconds(lambda: reports.append(classification_report(true, predicted, output_dict=True)), repeats)
    require_agreement(name, scorer.score([file])[0].metrics["f1"], reports[0]["micro avg"]["f1-score"], 1e-9)
    _report_each_interface(name, scorer, file, [("seqeval", took)])
    report(
        f"{name}, whole command",
        seconds(lambda: output_of(COMMAND, "score", "ner", "--truth", truth, run), repeats),
    )


def _report_each_interface(name: str, scorer: Scorer, run: File, peers: list[tuple[str, float]]) -> None:
    report(f"{name}, bytes to tally", seconds(lambda: scorer.tally(run, []), 15), peers)
    report(f"{name}, with the interval", seconds(lambda: scorer.score([run]), 5), peers)


def _tags(path: Path) -> list[list[str]]:
    sentences = re.split(r"\n\s*\n", path.read_text().strip())
    return [[line.split()[-1] for line in sentence.splitlines()] for sentence in sentences]


def _repeated(setup: Setup, path: Path, times: int) -> Path:
    copy = setup.scratch / f"{times}-{path.name}"
    copy.write_text(path.read_text("utf-8-sig") * times)
    return copy
