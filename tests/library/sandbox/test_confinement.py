"""What a program sees, and what it does not."""

import os
import socket
import sys
from pathlib import Path

import pytest

from scoring.programs import sandbox
from scoring.programs.sandbox import view
from tests import needs
from tests.library.sandbox.programs import printed, python

pytestmark = pytest.mark.usefixtures("working_sandbox")

REACH = """
    import os, socket, sys
    file, port, name = sys.argv[1:]
    print(os.path.exists(file), "PLANTED" in os.environ, end=" ")
    print(socket.socket().connect_ex(("127.0.0.1", int(port))) == 0, end=" ")
    print(socket.socket(socket.AF_UNIX).connect_ex("\\0" + name) == 0)
"""


@pytest.mark.parametrize("confined", [True, False])
def test_a_planted_file_variable_and_socket_are_reached_only_without_the_sandbox(
    tmp_path, monkeypatch, confined
):
    (tmp_path / "secret").write_text("planted")
    monkeypatch.setenv("PLANTED", "planted")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as abstract:
        name = f"planted-{os.getpid()}"
        abstract.bind(f"\0{name}")
        abstract.listen()
        reached = printed(REACH, tmp_path / "secret", server.getsockname()[1], name, confined=confined)
    assert reached.split() == [str(not confined)] * 4


def test_the_site_its_environment_and_the_home_folder_are_not_there():
    paths = [
        needs.ROOT,
        Path(sys.prefix, "pyvenv.cfg"),
        Path.home(),
        "/etc/passwd",
        "/proc",
        "/sys",
        "/usr/local",
    ]
    assert printed("import os, sys; print(list(filter(os.path.exists, sys.argv[1:])))", *paths) == "[]"


def test_only_the_provided_packages_can_be_imported():
    source = "import sys, importlib.util as u; print(*filter(u.find_spec, sys.argv[1:]))"
    names = ["django", "scoring", "submissions", "bakeoff_site", "pip", "pytest", "numpy"]
    assert printed(source, *names) == "numpy"


def test_a_folder_of_libraries_is_shown_without_its_subfolders(tmp_path, monkeypatch):
    (tmp_path / "libpython.so").touch()
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "truth").touch()
    mounts = view._interpreter() + view._libraries(tmp_path, "/prefix")
    monkeypatch.setattr(view, "_interpreter", lambda: mounts)
    assert sandbox.run(["find", "/prefix", "-type", "f"]).stdout == b"/prefix/libpython.so\n"


def test_the_provided_packages_work_on_one_thread_and_none_is_compiled_again():
    source = """
        import importlib.machinery
        compiled = []
        loader = importlib.machinery.SourceFileLoader
        original = loader.source_to_code
        loader.source_to_code = lambda self, data, path: compiled.append(path) or original(self, data, path)
        import numpy, pandas, rapidfuzz, scipy.stats, sklearn.metrics, threadpoolctl, yaml
        threads = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
        compiled = [path for path in compiled if path.startswith("/packages")]
        print(sklearn.metrics.f1_score([1, 0], [1, 0]), threads, compiled)
    """
    assert printed(source) == "1.0 {1} []"


def test_sets_have_the_same_order_on_every_run():
    assert (
        printed("print(hash('a'))")
        == printed("print(hash('a'))")
        == printed("print(hash('a'))", confined=False)
    )


def test_a_private_folder_can_be_read_and_only_the_scratch_folders_written(tmp_path):
    (tmp_path / "truth").write_text("gold")
    (tmp_path / "truth").chmod(0o600)
    tmp_path.chmod(0o700)
    script = """
        test -r /app/ref/truth && cat /app/ref/truth
        for folder in / /app /app/ref /dev /usr/bin /python/bin /packages/provided/numpy /tmp /app/output; do
            mkdir $folder/new && printf ' %s' $folder
        done
    """
    assert sandbox.run(["sh", "-c", script], {"/app/ref": tmp_path}).stdout == b"gold /tmp /app/output"
    assert sandbox.run(["ls", "-A", "/tmp"]).stdout == b""


def test_a_program_is_not_root_and_gets_no_namespace_or_uncounted_memory():
    source = """
        import ctypes, os
        def can(action):
            try:
                return action() != -1
            except OSError:
                return False
        libc = ctypes.CDLL(None)
        new_user_namespace = 0x10000000
        print(os.getuid() == 0, can(lambda: os.setuid(0)), end=" ")
        print(can(lambda: libc.memfd_create(b"x", 0)), can(lambda: libc.unshare(new_user_namespace)))
    """
    assert printed(source) == "False False False False"


def test_a_pool_of_processes_works():
    assert printed("import multiprocessing; print(multiprocessing.Pool(2).map(abs, [-1, -2]))") == "[1, 2]"


@pytest.mark.parametrize("confined", [True, False])
def test_the_same_call_works_with_and_without_the_sandbox(tmp_path, confined):
    for name in ("program", "packages"):
        (tmp_path / name).mkdir()
    (tmp_path / "packages" / "yaml.py").write_text("WHOSE = 'given'")
    (tmp_path / "program" / "score.py").write_text("import yaml; print(yaml.WHOSE, input())")
    script = """
        python3 app/program/score.py > "$SANDBOX_ROOT/app/output/scores"
        awk '{print $2, $1}' app/output/scores; echo log >&2; exit 3
    """
    folders = {"/app/program": tmp_path / "program"}
    outcome = sandbox.run(["sh", "-c", script], folders, [tmp_path / "packages"], b"run\n", confined=confined)
    assert (outcome.stdout, outcome.stderr, outcome.status, outcome.cause) == (
        b"run given\n",
        b"log\n",
        3,
        None,
    )


@pytest.mark.parametrize("confined", [True, False])
def test_large_input_is_passed_whole_or_may_be_ignored(confined):
    data = os.urandom(2**21)
    assert sandbox.run(["cat"], stdin=data, confined=confined).stdout == data
    assert sandbox.run(["true"], stdin=data, confined=confined).status == 0


@pytest.mark.parametrize("confined", [True, False])
def test_a_missing_command_and_a_signal_have_a_shells_status(confined):
    assert sandbox.run(["no-such-command"], confined=confined).status == 127
    assert python("import os; os.kill(os.getpid(), 15)", confined=confined).status == 143


def test_it_starts_quickly_and_leaves_no_file_open():
    descriptors = len(list(Path("/proc/self/fd").iterdir()))
    # On a busy machine some starts wait for a core.
    assert any(sandbox.run(["true"]).seconds < 0.1 for _ in range(100))
    assert len(list(Path("/proc/self/fd").iterdir())) <= descriptors
