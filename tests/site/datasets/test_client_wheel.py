"""The wheel of the scorer and the client, and the command that installs it."""

import ast
import html
import io
import os
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from types import SimpleNamespace

import pytest
from django.test import Client
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from submissions.exchange.client import installing, wheel
from tests import needs
from tests.site.datasets.cases import CASES, corpus_of
from tests.site.datasets.test_kit import kit
from tests.site.people import Participant

ADDRESS = f"/client/{wheel.file_name()}"
LIKE_WINDOWS = """
import importlib, os, pkgutil, signal, sys
import httpx, numpy, concurrent.futures.thread
for name in ("fcntl", "resource", "pwd", "grp", "termios", "django"):
    sys.modules[name] = None
del signal.SIGKILL, signal.SIGALRM, os.fork, os.killpg, os.getuid
import scoring
for module in pkgutil.walk_packages(scoring.__path__, "scoring."):
    if ".inside." not in module.name:
        importlib.import_module(module.name)
print(scoring.__file__)
"""


def members():
    return zipfile.ZipFile(io.BytesIO(wheel.content()))


def install_line(readme):
    [line] = [line.strip() for line in readme.decode().splitlines() if line.startswith("  pip ")]
    return line


def test_anyone_gets_this_version_and_no_other(db):
    assert Client().get(ADDRESS).content == wheel.content()
    assert Client().get("/client/bakeoff_client-0.0.1-py3-none-any.whl").status_code == 404


def test_the_kit_has_the_wheel_that_its_command_names(ann):
    files = kit(ann)
    assert install_line(files.read("news-ws-kit/README.txt")) == f"pip install ./{wheel.file_name()}"
    assert files.read(f"news-ws-kit/{wheel.file_name()}") == wheel.content()

    files = zipfile.ZipFile(io.BytesIO(ann.get("/b/spring/team/data.zip").getvalue()))
    assert install_line(files.read("news-ws-kit/README.txt")) == f"pip install ../{wheel.file_name()}"
    assert [name for name in files.namelist() if name.endswith(".whl")] == [wheel.file_name()]


@pytest.mark.parametrize(
    "page", ["/account/tokens/", "/b/spring/corpora/ws/news/", "/b/spring/entries/ws/news/closed/"]
)
def test_the_pages_give_the_command(ann, page):
    assert f"pip install http://testserver{ADDRESS}" in ann.get(page).text


def test_a_corpus_that_needs_mecab_gets_its_extra(load, tmp_path):
    (tmp_path / "source.txt").write_text("eins\nzwei\n")
    corpus = corpus_of("mt", input="source.txt", development=None, language="ja")
    person = Participant("ann", load(truth="川が凍った。\n雪が降った。\n", corpus=corpus).bakeoff)
    readme = kit(person, "mt").read("news-mt-kit/README.txt")
    assert install_line(readme) == f'pip install "./{wheel.file_name()}[ja]"'
    page = html.unescape(person.get("/b/spring/corpora/mt/news/").text)
    assert f'pip install "bakeoff-client[ja] @ http://testserver{ADDRESS}"' in page


def test_a_shared_scorer_gets_its_extra(load, working_sandbox):
    truth = next(truth for task, truth, _, _ in CASES.values() if task == "custom")
    corpus = load(truth=truth, corpus=corpus_of("custom", development=None)).bakeoff.corpora.get()
    corpus.share_scorer = True
    assert installing.command("./a.whl", corpus) == 'pip install "./a.whl[scorers]"'
    corpus.share_scorer = False
    assert installing.command("./a.whl", corpus) == "pip install ./a.whl"


def test_a_task_from_another_package_names_it(ann, monkeypatch):
    point = SimpleNamespace(dist=SimpleNamespace(name="word-accuracy", version="1.2"))
    monkeypatch.setattr(installing, "BUILT_IN", {})
    monkeypatch.setattr(installing, "entry_points", lambda **_: [point])
    assert b"the package word-accuracy 1.2." in kit(ann).read("news-ws-kit/README.txt")
    assert "the package word-accuracy 1.2." in ann.get("/b/spring/corpora/ws/news/").text


@pytest.mark.no_database
def test_it_needs_exactly_what_the_library_imports():
    imported = set()
    for path in (needs.ROOT / "scoring").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    owners = metadata.packages_distributions()
    outside = imported - sys.stdlib_module_names - {"scoring"}
    assert {canonicalize_name(owners[module][0]) for module in outside} == set(wheel.NEEDS)
    project = tomllib.loads((needs.ROOT / "pyproject.toml").read_text())["project"]
    assert set(wheel.NEEDS) <= {Requirement(line).name for line in project["dependencies"]}


@pytest.mark.no_database
def test_it_has_every_file_of_the_library_and_none_that_the_project_installs():
    files = [path.relative_to(needs.ROOT) for path in (needs.ROOT / "scoring").rglob("*.*")]
    needed = {f"bakeoff_client/{path}" for path in files if {"locale", "__pycache__"}.isdisjoint(path.parts)}
    assert needed <= set(members().namelist())
    assert all(name.startswith("bakeoff_client") for name in members().namelist())


@pytest.mark.no_database
def test_the_version_changes_with_the_code_and_the_bytes_only_then(monkeypatch):
    assert str(parse_wheel_filename(wheel.file_name())[1]) == wheel.version()
    assert {member.date_time for member in members().infolist()} == {(1980, 1, 1, 0, 0, 0)}
    assert wheel.content.__wrapped__() == wheel.content()
    changed = wheel._modules() | {"bakeoff_client/scoring/limits.py": b""}
    monkeypatch.setattr(wheel, "_modules", lambda: changed)
    assert wheel.version.__wrapped__() != wheel.version()


@pytest.mark.no_database
def test_it_imports_without_what_windows_lacks(tmp_path):
    members().extractall(tmp_path)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "bakeoff_client")}
    printed = subprocess.check_output([sys.executable, "-c", LIKE_WINDOWS], cwd=tmp_path, env=environment)
    assert printed.decode().startswith(str(tmp_path))
