"""The example in the docs, installed as its own package."""

import re
import subprocess
import sys

import httpx

from tests import bakeoffs, needs
from tests.system.servers import SITE, Site, wait_for
from tests.system.visitor import Visitor


def transcript(wrong):
    return "THE river froze\n" * wrong + "THE river rose\n" * (40 - wrong)


def test_the_docs_example_ranks_runs_on_the_site(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (needs.ROOT / "docs/tasks.md").read_text(), re.S))
    assert len((blocks["python"] + blocks["toml"]).splitlines()) < 60
    package, installed = tmp_path / "package", tmp_path / "installed"
    package.mkdir()
    (package / "word_accuracy.py").write_text(blocks["python"])
    (package / "pyproject.toml").write_text(blocks["toml"])
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--target", installed, package], check=True
    )

    (tmp_path / "clips.txt").write_text("".join(f"clip{number}.wav\n" for number in range(40)))
    manifest = bakeoffs.write_manifest(
        tmp_path,
        start=bakeoffs.started_days_ago(60),
        truth=transcript(0).lower(),
        corpus={
            "task": "asr",
            "input": "clips.txt",
            "training": None,
            "development": None,
            "options.lower_case": True,
        },
        runs=[{"team": "Weak", "task": "asr", "round": "post", "text": transcript(30)}],
    )
    site = Site(tmp_path, PYTHONPATH=str(installed))
    site.load(manifest)
    with site.serving():
        visitor = Visitor(site.url, "spring", "asr/news/closed")
        receipt = visitor.upload(transcript(6).encode(), "post")
        wait_for(lambda: visitor.has_score(receipt), "the score")
        table = httpx.get(
            f"{site.url}/api/v1/bakeoffs/spring/results/asr/news/closed?round=post", trust_env=False
        )
        assert (
            "One minus the word error rate"
            in visitor.client.get("/b/spring/results/asr/news/closed/?round=post").text
        )
    assert [(run["team"], run["metrics"], run["rank_range"]) for run in table.json()["runs"]] == [
        ("Alder", {"word_accuracy": 0.95}, [1, 1]),
        ("Weak", {"word_accuracy": 0.75}, [2, 2]),
    ]

    command = [
        SITE.with_name("bakeoff"),
        "score",
        "asr",
        "--truth",
        "truth.txt",
        "--option",
        "lower_case=true",
        "run0.txt",
    ]
    assert "0.7500" in subprocess.check_output(command, cwd=tmp_path, env=site.environment, text=True)
