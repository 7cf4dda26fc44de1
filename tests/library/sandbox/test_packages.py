"""Installing a scorer's requirements, from an index in a folder."""

import os
import socket
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from scoring import Refusal
from scoring.programs import packages
from scoring.programs.packages import index
from tests.library.sandbox.programs import MB, printed


class Index:
    def __init__(self, folder):
        self.folder = folder
        self.fetched = []
        folder.mkdir()

    def add(self, name, version, needs=(), files=None):
        info = f"{name}-{version}.dist-info"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        path = self.folder / f"{name}-{version}-py3-none-any.whl"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
            wheel.writestr(
                f"{info}/METADATA", metadata + "".join(f"Requires-Dist: {need}\n" for need in needs)
            )
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{name}/__init__.py", f"VERSION = {version!r}")
            for file, content in (files or {}).items():
                wheel.writestr(file, content)

    def add_source(self, name, mark):
        """A package whose build would make the file `mark`."""
        script = self.folder / "setup.py"
        script.write_text(f"open({str(mark)!r}, 'w')")
        with tarfile.open(self.folder / f"{name}-1.0.tar.gz", "w:gz") as source:
            source.add(script, f"{name}-1.0/setup.py")
        return self.folder / f"{name}-1.0.tar.gz"


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """The operator's only index."""
    shelf = Index(tmp_path / "index")
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(shelf.folder))
    fetch = index.fetch
    monkeypatch.setattr(
        index, "fetch", lambda wanted, *rest: shelf.fetched.extend(wanted) or fetch(wanted, *rest)
    )
    return shelf


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "packages" / "edition"


def test_the_pinned_text_installs_the_same_after_the_index_has_moved_on(shelf, folder, tmp_path):
    shelf.add("metric", "1.0", ["numpy", "Helper<3 ; extra == 'fast'", "absent ; extra == 'docs'"])
    shelf.add("helper", "2.0")
    pinned = packages.install(
        "\ufeff# Ours\r\nMetric[fast]  # any\r\nabsent; python_version < '3'\r\n", folder
    )
    assert pinned == f"helper==2.0\nmetric==1.0\nnumpy=={np.__version__}\n"
    assert shelf.fetched == ["metric", "helper<3"]

    shelf.add("helper", "2.5")
    assert packages.install(pinned, tmp_path / "other") == pinned
    assert "2.0" in (tmp_path / "other/helper/__init__.py").read_text()


def test_two_at_once_fetch_once_and_a_change_fetches_only_what_is_new(shelf, folder):
    shelf.add("metric", "1.0")
    shelf.add("metric", "2.0")
    shelf.add("helper", "1.0")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(packages.install, ["metric\nhelper"] * 2, [folder] * 2)
    assert first == second == packages.install(first, folder) == "helper==1.0\nmetric==2.0\n"
    assert packages.install("metric<2\nhelper", folder) == "helper==1.0\nmetric==1.0\n"
    assert shelf.fetched == ["metric", "helper", "metric<2"]
    assert not (folder / "metric-2.0.dist-info").exists()

    with pytest.raises(Refusal, match="no wheel of metric>5"):
        packages.install("metric>5", folder)
    assert "1.0" in (folder / "metric/__init__.py").read_text()


@pytest.mark.usefixtures("working_sandbox")
def test_another_version_of_a_provided_package_wins_and_runs_only_in_the_sandbox(shelf, folder, tmp_path):
    marking = f"import os; os.path.isdir({str(tmp_path)!r}) and open({str(tmp_path / 'ran')!r}, 'w')"
    files = {"start.pth": marking, "compileall.py": marking, "numpy-0.1.data/purelib/beside.py": ""}
    shelf.add("numpy", "0.1", files=files)
    assert packages.install("numpy==0.1", folder) == "numpy==0.1\n"
    source = "import beside, numpy, os; print(numpy.VERSION, os.path.exists(numpy.__cached__))"
    assert printed(source, packages=[folder]) == "0.1 True"
    assert not (tmp_path / "ran").exists()


def test_source_is_never_built_even_when_a_wheel_gives_its_address(shelf, folder, tmp_path):
    source = shelf.add_source("built", tmp_path / "ran")
    shelf.add("metric", "1.0", [f"built @ {source.as_uri()}"])
    with pytest.raises(Refusal, match=r"no wheel of built .* only as source"):
        packages.install("built", folder)
    with pytest.raises(Refusal, match=r"metric 1\.0 needs built from an address"):
        packages.install("metric", folder)
    assert not (tmp_path / "ran").exists()
    assert not folder.exists()


def test_needs_that_disagree_are_named(shelf, folder):
    shelf.add("metric", "1.0", ["numpy<1"])
    with pytest.raises(Refusal, match=r"the file needs numpy>=2; metric 1\.0 needs numpy<1"):
        packages.install("metric\nnumpy>=2", folder)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"large": bytes(3 * MB)}, "more than the limit of 1 MB"),
        ({"../outside": ""}, "a path leads out of it"),
    ],
)
def test_a_wheel_that_is_too_large_or_leaves_its_folder_is_refused(shelf, folder, files, cause):
    shelf.add("metric", "1.0", files=files)
    with pytest.raises(Refusal, match=cause):
        packages.install("metric", folder, most_bytes=MB)
    assert [path.name for path in folder.parent.iterdir()] == [".edition.lock"]


@pytest.mark.parametrize(
    ("listens", "seconds", "cause"), [(True, 1, "limit of 1 s"), (False, 60, "did not answer")]
)
def test_an_index_that_hangs_or_is_down_is_not_the_files_fault(
    shelf, folder, monkeypatch, listens, seconds, cause
):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.getsockname()[1]}/simple")
        with pytest.raises(packages.IndexUnavailable, match=cause):
            packages.install("metric", folder, seconds=seconds)


def test_a_folder_with_other_files_is_left_alone(shelf, folder):
    folder.mkdir(parents=True)
    (folder / "notes").touch()
    with pytest.raises(FileExistsError):
        packages.install("", folder)
    assert (folder / "notes").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-e .", "“-e” is an option"),
        ("-r other.txt", "“-r” is an option"),
        ("--index-url=https://example.org", "“--index-url” is an option"),
        ("metric==1 --hash=sha256:00", "“--hash” is an option"),
        ("metric @ https://example.org/metric.whl", "is an address"),
        ("git+https://example.org/metric", "is an address"),
        ("./metric", "is a path"),
        ("metric-1.0-py3-none-any.whl", "is a path"),
        ("metric===anything", "has ==="),
        ("metric=1.0", "is not a requirement"),
        ("${SECRET}", "is not a requirement"),
        ("metric; os_name ~= 'x'", "cannot be evaluated"),
        ("x" * 600, "longer than 500"),
    ],
)
def test_anything_but_a_name_and_versions_is_refused_with_its_line(line, cause):
    with pytest.raises(Refusal, match=f"^line 2: .*{cause}"):
        packages.parse(f"numpy\n{line}\n")
