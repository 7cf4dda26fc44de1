import io
import shlex
import zipfile

import pytest

from tests.bakeoffs import TRUTH
from tests.library.helpers import bakeoff as command
from tests.site.datasets.cases import CASES, corpus_of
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


TRUTHS = {"ws": TRUTH} | {task: truth for task, truth, _, _ in CASES.values()}


@pytest.mark.parametrize(("task", "truth"), TRUTHS.items(), ids=TRUTHS)
def test_the_kits_own_commands_check_and_score_its_sample(load, tmp_path, monkeypatch, task, truth):
    (tmp_path / "source.txt").write_text("eins\nzwei\n")
    (tmp_path / "practice.txt").write_text(truth + "\n")
    keys = {"development": "practice.txt", "options.map.GPE": "LOC" if task == "ner" else None}
    if task in ("mt", "sum"):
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
