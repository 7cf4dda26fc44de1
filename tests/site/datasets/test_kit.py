import io
import json
import shlex
import zipfile
from pathlib import Path

import pytest

from tests.bakeoffs import TRUTH
from tests.library.helpers import bakeoff as command
from tests.site.datasets.cases import CASES, corpus_of, with_other_texts
from tests.site.datasets.tweets import ITEMS, load_tweets, rows_of, table
from tests.site.people import Participant


def kit(person, task="ws"):
    response = person.get(f"/b/spring/data/{task}/news/kit.zip")
    return zipfile.ZipFile(io.BytesIO(response.getvalue())) if response.status_code == 200 else None


def test_a_kit_has_only_what_is_released_to_the_team(ann, stranger, clock):
    clock.to("training_release", seconds=-1)
    assert kit(ann) is None
    clock.to("training_release")
    assert not [name for name in kit(ann).namelist() if "test" in name]
    clock.to("results_public")
    assert "news-ws-kit/news-ws-test-input.txt" in kit(ann).namelist()
    assert not any(TRUTH.encode() in kit(ann).read(name) for name in kit(ann).namelist())
    assert kit(stranger) is None


def test_an_open_track_kit_declares_nothing_for_the_teams_own_run(bakeoff, stranger):
    stranger.do("/b/spring/team/", "enter", name="Open", entries="ws/news/open")
    readme = kit(stranger).read("news-ws-kit/README.txt").decode()
    [own_run] = [line for line in readme.splitlines() if line.startswith("  bakeoff submit spring YOUR-RUN")]
    assert "--resources YOUR-RESOURCES" in own_run
    assert "In place of YOUR-RUN" in readme
    assert "In place of YOUR-RESOURCES" in readme


TRUTHS = {"ws": TRUTH} | {task: truth for task, truth, _, _ in CASES.values()}


@pytest.mark.parametrize(("task", "truth"), TRUTHS.items(), ids=TRUTHS)
def test_the_kits_own_commands_check_and_score_its_sample(request, load, tmp_path, monkeypatch, task, truth):
    if task == "custom":
        request.getfixturevalue("working_sandbox")
    (tmp_path / "source.txt").write_text("1\tone\n2\ttwo\n" if task == "retrieval" else "eins\nzwei\n")
    (tmp_path / "practice.txt").write_text(with_other_texts(truth))
    keys = {"development": "practice.txt", "options.map.GPE": "LOC" if task == "ner" else None}
    if task in ("mt", "sum", "retrieval", "transcript"):
        keys |= {"input": "source.txt", "development_input": "source.txt"}
    person = Participant("ann", load(truth=truth, corpus=corpus_of(task, **keys)).bakeoff)
    kit(person, task).extractall(tmp_path)

    monkeypatch.chdir(tmp_path / f"news-{task}-kit")
    lines = (tmp_path / f"news-{task}-kit/README.txt").read_text().splitlines()
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("  bakeoff ")]
    assert [words[0] for words in commands] == ["check", "check", "score", "login", "submit", "submit"]
    for words in commands[:3]:
        result = command(*words)
        assert result.exit_code == 0, result.output
    assert ("map:GPE=LOC" in result.output) == (task == "ner")


@pytest.mark.parametrize(
    ("language", "words"),
    [("zh-Hans", ["训练数据", "安装评分程序"]), ("zh-Hant", ["訓練資料", "安裝評分程式"])],
)
def test_the_kit_is_in_the_readers_language_with_the_same_commands(ann, language, words):
    def readme(address, path, **headers):
        response = ann.get(address, headers=headers)
        return zipfile.ZipFile(io.BytesIO(response.getvalue())).read(path).decode()

    def commands(text):
        return [line for line in text.splitlines() if line.startswith(("  bakeoff ", "  pip "))]

    for address in ("/b/spring/data/ws/news/kit.zip", "/b/spring/team/data.zip"):
        english = readme(address, "news-ws-kit/README.txt", accept_language="en")
        chinese = readme(address, "news-ws-kit/README.txt", accept_language=language)
        assert [word for word in words if word not in chinese] == []
        assert commands(chinese) == commands(english)
        assert set(chinese.splitlines()[1:]) & set(english.splitlines()) == {"", *commands(english)}


SIGNED = [
    (id, tweet, {"positive": "+1, good", "neutral": "0"}.get(label, "-1")) for id, tweet, label in ITEMS
]
RECORDS = {
    "named roles": (
        table("key tweet vote mood", [(id, tweet, "x", label) for id, tweet, label in SIGNED]),
        {"options.id": "key", "options.answer": "mood", "options.release": ["tweet"]},
    ),
    "numbered roles": (
        "".join(f"{label}||{tweet}||{id}\n" for id, tweet, label in ITEMS),
        {"options.id": 3, "options.answer": 1, "options.separator": "||"},
    ),
    "no ids": (table("tweet label", [item[1:] for item in ITEMS]), {}),
    "no ids, by choice": (table("tweet label", [item[1:] for item in ITEMS]), {"options.id": "none"}),
    "no header": ("".join(f"{label}\t{tweet}\n" for _, tweet, label in ITEMS), {"options.answer": 1}),
    "a provided input": ("".join(f"{label}\n" for _, _, label in ITEMS), {"input": "source.tsv"}),
}


@pytest.mark.parametrize(("truth", "keys"), RECORDS.values(), ids=RECORDS)
def test_the_commands_work_with_roles_and_new_ids(load, clock, tmp_path, monkeypatch, truth, keys):
    (tmp_path / "source.tsv").write_text(table("id tweet", [item[:2] for item in ITEMS]))
    clock.to("results_public")
    person = Participant("ann", load_tweets(load, truth, {"truth_release": clock.now}, **keys))
    assert person.entry.corpus.edition("test").is_rekeyed
    kit(person, "label").extractall(tmp_path)
    monkeypatch.chdir(tmp_path / "news-label-kit")
    lines = Path("README.txt").read_text().splitlines()
    check, score, *_ = [shlex.split(line)[1:] for line in lines if line.startswith("  bakeoff ")]
    assert command(*check).exit_code == 0

    labels = {tweet: label for _, tweet, label in (SIGNED if "mood" in truth else ITEMS)}
    rows = [(id, labels[tweet]) for id, tweet in rows_of(person, "test-input")]
    Path("run.tsv").write_text(table("id label", rows))
    result = command(*score[:-1], "run.tsv", "--json")
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["runs"][0]["metrics"]["accuracy"] == 1
    assert "not among" not in command(*check[:-1], "run.tsv").output
    Path("run.tsv").write_text(table("id label", [(id, "POS") for id, _ in rows]))
    assert "not among the classes" in command(*check[:-1], "run.tsv").output
