"""Both ways of installing give working commands outside the checkout."""

import subprocess
import sys

import pytest

from tests import bakeoffs, needs
from tests.system import pages, spring
from tests.system.operating.installing import COMPILE_ON_IMPORT
from tests.system.servers import Site, clean_environment
from tests.system.visitor import get

pytestmark = pytest.mark.slow

# In each language, one word is from the site's catalogue and one from the library's.
TRANSLATED_WORDS = {"zh-CN": ("封闭", "召回率"), "zh-TW": ("封閉", "召回率")}


def run(*command, cwd):
    environment = clean_environment(**COMPILE_ON_IMPORT)
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The bin folder of a new environment, which gets only the declared dependencies."""
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    return folder / "bin"


@pytest.fixture(params=["wheel", "git"])
def package(request, tmp_path):
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, needs.ROOT, cwd=tmp_path)
        return next(tmp_path.glob("*.whl"))
    needs.program("git")
    if not (needs.ROOT / ".git").exists():
        needs.missing("this copy is not a git repository")
    return f"git+{needs.ROOT.as_uri()}"


@pytest.mark.takes(seconds=30)
@pytest.mark.xdist_group("install")  # So that the dependencies are installed once.
def test_installed_commands_work(programs, package, tmp_path):
    run(programs / "pip", "uninstall", "--yes", "bakeoff", cwd=tmp_path)
    run(programs / "pip", "install", "--constraint", needs.ROOT / "requirements.txt", package, cwd=tmp_path)
    runs = [{"team": "Alder", "text": bakeoffs.run_text(20)}]
    manifest = spring.write(tmp_path, spring.AFTER_RESULTS, runs=runs)

    scores = run(programs / "bakeoff", "score", "ws", "--truth", "truth.txt", "run0.txt", cwd=manifest.parent)
    assert "0.8800" in scores

    site = Site(tmp_path, programs / "bakeoff-site", **COMPILE_ON_IMPORT)
    site.load(manifest)
    with site.serving():
        table = f"{site.url}/b/spring/results/{spring.ENTRY}/"
        assert pages.says(get(table), "0.8800")
        for language, words in TRANSLATED_WORDS.items():
            page = get(table, headers={"Accept-Language": language})
            assert [word for word in words if word not in page.text] == []
        assert get(f"{site.url}/static/site.css").status_code == 200
