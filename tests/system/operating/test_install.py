"""Both ways of installing give working commands outside the checkout."""

import subprocess
import sys

import httpx
import pytest

from tests import bakeoffs, needs
from tests.system.servers import Site, clean_environment


def run(*command, cwd):
    result = subprocess.run(
        command, cwd=cwd, env=clean_environment(), capture_output=True, text=True, timeout=900
    )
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


def test_installed_commands_work(programs, package, tmp_path):
    run(programs / "pip", "uninstall", "--yes", "bakeoff", cwd=tmp_path)
    run(programs / "pip", "install", "--constraint", needs.ROOT / "requirements.txt", package, cwd=tmp_path)
    runs = [{"team": "Alder", "text": bakeoffs.run_text(20)}]
    manifest = bakeoffs.write_manifest(tmp_path, start=bakeoffs.started_days_ago(60), runs=runs)

    assert "0.8800" in run(
        programs / "bakeoff", "score", "ws", "--truth", "truth.txt", "run0.txt", cwd=tmp_path
    )

    site = Site(tmp_path, programs / "bakeoff-site")
    site.load(manifest)
    with site.serving(), httpx.Client(base_url=site.url, trust_env=False) as client:
        assert "0.8800" in client.get("/b/spring/results/ws/news/closed/").text
        for language, words in (("zh-CN", ("封闭", "召回率")), ("zh-TW", ("封閉", "召回率"))):
            page = client.get("/b/spring/results/ws/news/closed/", headers={"Accept-Language": language}).text
            assert all(
                word in page for word in words
            )  # One from the site's catalogue, one from the library's.
        assert client.get("/static/site.css").status_code == 200
