"""The example in the docs, installed as its own package."""

import re
import subprocess
import sys

import pytest

from tests import needs
from tests.system import pages, spring
from tests.system.servers import SITE, Site
from tests.system.visitor import Visitor, get

pytestmark = pytest.mark.slow

CLIPS = 40
TABLE = "results/asr/news/closed"


def transcript(wrong):
    return "THE river froze\n" * wrong + "THE river rose\n" * (CLIPS - wrong)


def install_the_example(folder):
    """Returns the folder that it is installed in."""
    docs = (needs.ROOT / "docs/tasks.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", docs, re.DOTALL))
    assert len((blocks["python"] + blocks["toml"]).splitlines()) < 60
    package = folder / "package"
    package.mkdir()
    (package / "word_accuracy.py").write_text(blocks["python"])
    (package / "pyproject.toml").write_text(blocks["toml"])
    target = folder / "installed"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--target", target, package], check=True
    )
    return target


def write_speech_bakeoff(folder):
    corpus = {
        "task": "asr",
        "input": "clips.txt",
        "training": None,
        "development": None,
        "options.lower_case": True,
    }
    weak_run = {"team": "Weak", "task": "asr", "round": "post", "text": transcript(30)}
    truth = transcript(0).lower()
    manifest = spring.write(folder, spring.AFTER_RESULTS, truth=truth, corpus=corpus, runs=[weak_run])
    manifest.with_name("clips.txt").write_text("".join(f"clip{number}.wav\n" for number in range(CLIPS)))
    return manifest


def test_the_docs_example_ranks_runs_on_the_site(tmp_path):
    site = Site(tmp_path, PYTHONPATH=str(install_the_example(tmp_path)))
    manifest = write_speech_bakeoff(tmp_path)
    site.load(manifest)
    with site.serving():
        visitor = Visitor(site.url, "spring", "asr/news/closed")
        visitor.wait_for_scores(visitor.upload(transcript(6).encode(), "post"))
        rows = get(f"{site.url}/api/v1/bakeoffs/spring/{TABLE}?round=post").json()["runs"]
        page = visitor.client.get(f"/b/spring/{TABLE}/?round=post")
    assert pages.says(page, "One minus the word error rate")
    assert [(row["team"], row["metrics"], row["rank_range"]) for row in rows] == [
        ("Alder", {"word_accuracy": 0.95}, [1, 1]),
        ("Weak", {"word_accuracy": 0.75}, [2, 2]),
    ]

    command = [SITE.with_name("bakeoff"), "score", "asr", "--truth", "truth.txt", "run0.txt"]
    command += ["--option", "lower_case=true"]
    assert "0.7500" in subprocess.check_output(command, cwd=manifest.parent, env=site.environment, text=True)
