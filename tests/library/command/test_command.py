import json
import subprocess
import sys

import pytest

from tests.library.helpers import bakeoff, columns


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "truth": "我们 喜欢 春天\n",
        "input": "我们喜欢春天\n",
        "words": "我们\n春天\n",
        "good": "我们 喜欢 春天\n",
        "[bold]差": "我们 喜 欢 春天\n",
        "cut": "我们\n",
        "tags": columns("Ann/B-PER left/O"),
        "tokens": "Ann\nleft\n",
    }.items():
        (tmp_path / name).write_text(text)


def test_json_keeps_the_order_given():
    printed = json.loads(bakeoff("score", "ws", "--truth", "truth", "[bold]差", "good", "--json").stdout)
    assert printed["task"] == "ws"
    assert printed["signature"].startswith("ws|version:3|truth:")
    assert [run["name"] for run in printed["runs"]] == ["[bold]差", "good"]
    assert list(printed["runs"][1]) == ["name", "metrics", "intervals", "rank_range", "notices"]
    assert (printed["runs"][1]["intervals"], printed["runs"][1]["rank_range"]) == ({"f1": [1, 1]}, [1, 2])


def test_table_puts_the_best_first():
    lines = bakeoff(
        "score", "ws", "--truth", "truth", "--training", "words", "[bold]差", "good"
    ).stdout.splitlines()
    assert lines[0].split() == ["Run", "Rank", "F", "95%", "interval", "R", "Cr", "P", "Cp", "Roov", "Riv"]
    assert [line.split()[:3] for line in lines[1:3]] == [
        ["good", "1–2", "1.0000"],
        ["[bold]差", "1–2", "0.5714"],
    ]
    assert "OOV rate: 0.3333" in lines


def test_check_and_baseline_need_no_truth():
    checked = bakeoff("check", "ws", "--input", "input", "good")
    assert checked.stdout.splitlines()[1].split() == ["good", "yes", "0"]
    assert bakeoff("check", "ner", "--input", "tokens", "tags", "--json").exit_code == 0
    assert bakeoff("baseline", "ws", "--training", "words", "--input", "input").stdout == "我们 喜 欢 春天\n"
    assert bakeoff("baseline", "ner", "--training", "tags", "--input", "tokens").stdout == columns(
        "Ann/B-PER left/O"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("score ws --truth truth good cut", "cut, line 1: The run ends"),
        ("check ws --input input cut", "cut, line 1: The run ends"),
        ("score ws --truth absent good", "absent: The file cannot be read"),
        ("score ws --truth truth good --strict", "has no option “strict”"),
        ("score ws --truth truth good --encoding nope", "not a known encoding"),
        ("score ws --truth truth good --documents words", "words: The file has 2 ids"),
        ("score ner --truth tags tags --map GPE", "OLD=NEW"),
        ("score parsing --truth truth good", "The tasks are: ws, ner"),
    ],
)
def test_a_refusal_exits_1_with_the_cause_on_standard_error(arguments, cause):
    result = bakeoff(*arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_the_command_starts_without_what_it_may_not_need():
    code = "import sys, scoring.cli; print({'django', 'rich', 'rapidfuzz'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("task", ["ws", "ner", "mt"])
def test_the_command_starts_without_heavy_packages(task, tmp_path):
    (tmp_path / "text").write_text("a B-X\nb O\n")
    program = "from scoring.cli import main; import sys; main(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", program, "score", task, "--truth", "text", "text"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in printed
    assert not {"sacrebleu", "httpx", "numpy.ma"}.intersection(printed)


def test_the_client_starts_without_numpy():
    program = "import sys, scoring.cli.client; scoring.cli.main.commands['status']; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "httpx" in modules
    assert "numpy" not in modules


def test_a_misspelt_command_is_named():
    result = subprocess.run(
        [sys.executable, "-c", "from scoring.cli import main; main()", "scor"], capture_output=True
    )
    assert result.returncode == 2
    assert b"Did you mean 'score'" in result.stderr
