"""The commands where the output's encoding lacks Chinese, or even dashes."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from scoring.cli import main

TRUTH = "河水 上涨 了\n今天 下雪\n" * 10
SCORE = ["score", "ws", "--truth", "答案.txt", "结果.txt", "café.txt"]
COMMANDS = [
    SCORE,
    ["check", "ws", "--input", "输入.txt", "结果.txt"],
    ["stats", "ws", "答案.txt"],
    ["conlleval", "标签.txt"],
    ["--help"],
    *([name, "--help"] for name in main.commands),
]


@pytest.fixture(params=["cp1252", "cp437", "latin-1", "gbk", "cp950", "shift_jis", "ascii"])
def narrow(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("答案.txt", "结果.txt", "café.txt"):
        Path(name).write_text(TRUTH)
    Path("输入.txt").write_text(TRUTH.replace(" ", ""))
    Path("标签.txt").write_text("河 B-地名 B-地名\n")
    return lambda *arguments: CliRunner(charset=request.param).invoke(main, arguments, catch_exceptions=False)


def test_every_command_prints(narrow):
    assert [command for command in COMMANDS if narrow(*command).exit_code] == []


@pytest.mark.parametrize("narrow", ["cp437"], indirect=True)
def test_names_are_escaped_and_the_table_stays_straight(narrow):
    table = narrow(*SCORE).stdout.splitlines()[:3]
    assert [row.split()[0] for row in table] == ["Run", r"\u7ed3\u679c.txt", "café.txt"]
    assert "1.0000-1.0000" in table[1]
    assert len(set(map(len, table))) == 1
    assert r"Error: \u65e0.txt" in narrow(*SCORE, "无.txt").stderr
    assert r"\u65e0" in narrow("无").stderr


def test_json_reads_the_same_in_either_encoding(narrow):
    printed = narrow(*SCORE, "--json")
    for text in (printed.stdout, printed.stdout_bytes.decode()):
        assert [run["name"] for run in json.loads(text)["runs"]] == ["结果.txt", "café.txt"]


def test_data_is_printed_in_utf8(narrow):
    assert narrow("convert", "--to", "ws", "答案.txt").stdout_bytes.decode().split() == TRUTH.split()
    baseline = narrow("baseline", "ws", "--training", "答案.txt", "--input", "输入.txt")
    assert baseline.stdout_bytes.decode().split() == TRUTH.split()
