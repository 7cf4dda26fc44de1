import gc
import json
import tracemalloc
from contextlib import chdir

import pytest
from click.testing import CliRunner

from scoring import File, Refusal, Scorer, make_task
from scoring.cli import main


def file(content, name="file"):
    return File(name, content if isinstance(content, bytes) else content.encode())


def scorer(
    task,
    truth,
    *,
    training=None,
    input=None,
    documents=None,
    encoding=None,
    language="",
    scorer=None,
    **options,
):
    return Scorer(
        make_task(task, language, options),
        [file(text, "truth") for text in (truth if isinstance(truth, list) else [truth])],
        input=input and file(input, "input"),
        training=training and file(training, "training"),
        documents=documents and file(documents, "documents"),
        scorer=scorer,
        encoding=encoding,
    )


def score(task, truth, run, **settings):
    return scorer(task, truth, **settings).score([file(run, "run")])[0]


def metrics_of_any(task, truth, run, training=None, **options):
    """For random runs, which may lie mostly outside the set of answers."""
    known = training and file(training)
    prepared = Scorer(make_task(task, "", options), file(truth), training=known, checks_answers=False)
    return prepared.score([file(run)])[0].metrics


def refusal(task, truth, run, **settings):
    with pytest.raises(Refusal) as caught:
        score(task, truth, run, **settings)
    return caught.value


def bakeoff(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def assert_recent_figures(data, corpus, *options):
    """The command gives every expected figure of a corpus of the recent shared tasks."""
    expected = json.loads((data / "recent/expected.json").read_text())[corpus]
    with chdir(data / "recent"):
        printed = json.loads(bakeoff("score", corpus.split("/")[0], *options, *expected, "--json").stdout)
    for run, figures in zip(printed["runs"], expected.values(), strict=True):
        assert {key: run["metrics"][key] for key in figures} == pytest.approx(figures, abs=1e-6)


def columns(*sentences):
    """Tag columns from sentences written as "token/TAG token/TAG"."""
    lines = []
    for sentence in sentences:
        lines += ["\t".join(pair.rsplit("/", 1)) for pair in sentence.split()]
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def trees(*sentences):
    """CoNLL-U from sentences written as "du=2 de/ADP/2/case le/DET/0/root", where du is a token of two words."""
    lines = []
    for sentence in sentences:
        number = 1
        for field in sentence.split():
            if "=" in field:
                form, size = field.split("=")
                lines.append(f"{number}-{number + int(size) - 1}\t{form}" + "\t_" * 8)
            else:
                form, tag, head, relation, *joined = field.split("/")
                note = "SpaceAfter=No" if joined else "_"
                lines.append(f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{note}")
                number += 1
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def bytes_held_by(make):
    """The memory that stays allocated for what the function returns."""
    make()  # Once before, for its imports and caches.
    tracemalloc.start()
    try:
        _held = make()
        gc.collect()
        allocated, _peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return allocated
