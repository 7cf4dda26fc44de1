"""Both ways of installing give working commands outside the checkout."""

import io
import re
import shlex
import subprocess
import sys
import zipfile

import pytest

from tests import bakeoffs, needs
from tests.system import pages, spring
from tests.system.operating.installing import COMPILE_ON_IMPORT
from tests.system.servers import Site, clean_environment
from tests.system.visitor import Visitor, get

pytestmark = pytest.mark.slow

# In each language, one word is from the site's catalogue and one from the library's.
TRANSLATED_WORDS = {"zh-CN": ("封闭", "召回率"), "zh-TW": ("封閉", "召回率")}
WHEEL_NAME = "from submissions.exchange.client import wheel; print(wheel.file_name())"


def run(*command, cwd, **variables):
    environment = clean_environment(**COMPILE_ON_IMPORT | variables)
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
        install_the_client_beside(programs, site, manifest.parent)


def install_the_client_beside(programs, site, folder):
    """The site was installed from a wheel, and its client goes into the same environment."""
    python = programs / "python"
    name = run(programs / "bakeoff-site", "shell", "-v0", "-c", WHEEL_NAME, cwd=folder, **site.environment)
    where = "import scoring; print(scoring.__file__)"
    library = run(python, "-c", where, cwd=folder)

    run(programs / "pip", "install", f"{site.url}/client/{name.strip()}", cwd=folder)
    assert name.split("-")[1] in run(programs / "bakeoff", "--version", cwd=folder)
    assert run(python, "-c", where, cwd=folder) == library
    run(programs / "pip", "check", cwd=folder)
    run(programs / "pip", "uninstall", "--yes", "bakeoff-client", cwd=folder)
    run(programs / "bakeoff-site", "check", cwd=folder, **site.environment)


@pytest.mark.takes(seconds=30)
def test_the_kits_command_installs_a_scorer_and_client_without_django(shared_site, unique_name, tmp_path):
    shared_site.load(spring.write(tmp_path, slug=unique_name))
    visitor = Visitor(shared_site.url, unique_name, spring.ENTRY, unique_name)
    kit = visitor.client.get(f"/b/{unique_name}/data/ws/news/kit.zip")
    zipfile.ZipFile(io.BytesIO(kit.content)).extractall(tmp_path)
    folder = tmp_path / "news-ws-kit"
    run(sys.executable, "-m", "venv", tmp_path / "empty", cwd=tmp_path)
    programs = tmp_path / "empty/bin"

    variables = {"XDG_CONFIG_HOME": str(tmp_path / "config"), "BAKEOFF_TOKEN": visitor.token()}
    printed = ""
    for line in (folder / "README.txt").read_text().splitlines():
        if line.startswith(("  pip ", "  bakeoff ")) and "YOUR-RUN" not in line:
            program, *arguments = shlex.split(line)
            printed += run(programs / program, *arguments, cwd=folder, **variables)
    [scored_here] = re.findall(r"development-sample\.txt +1 +(\d\.\d{4})", printed)
    assert f"practice run a of ws/news/closed: f1 {scored_here}" in printed
    installed = run(programs / "pip", "freeze", cwd=folder).lower()
    assert "django" not in installed
    assert len(installed.splitlines()) < 30
