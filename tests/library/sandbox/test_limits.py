"""A program that passes a limit fails alone, with that limit as its cause."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from scoring.programs.sandbox import Limits, usage
from tests import needs
from tests.library.sandbox.programs import MB, new_mark, printed, processes_with, python

pytestmark = pytest.mark.usefixtures("working_sandbox")

SMALL = Limits(seconds=20, memory_bytes=100 * MB, processes=10, disk_bytes=4 * MB, files=100, output_bytes=MB)
PRELUDE = """
import mmap, os, sys, threading, time
MB = 2**20
def child(work=int):
    if os.fork() == 0:
        os.setsid()
        kept = work()
        time.sleep(10)
        os._exit(0)
def write(path, size):
    with open(path, "wb") as file:
        file.write(bytes(size))
"""
GREEDY = {
    "forks": ("for _ in range(40): child()", "limit of 10 processes"),
    "forks a little": ("for _ in range(12): child()\ntime.sleep(10)", "limit of 10 processes"),
    "starts threads": (
        "threading.stack_size(2**18)\n"
        "for _ in range(40): threading.Thread(target=time.sleep, args=[10], daemon=True).start()",
        "limit of 10 processes",
    ),
    "eats memory": ("b'x' * (200 * MB)", "100 MB of memory"),
    "eats memory in a group": (
        "for _ in range(4): child(lambda: b'x' * (40 * MB))\ntime.sleep(10)",
        "100 MB of memory",
    ),
    "eats shared memory": (
        "shared = mmap.mmap(-1, 150 * MB)\nfor _ in range(150): shared.write(bytes(MB))\ntime.sleep(10)",
        "100 MB of memory",
    ),
    "floods stdout": ("print('x' * 3 * MB)", "1 MB of output"),
    "floods stderr": ("print('x' * 3 * MB, file=sys.stderr)", "1 MB of output"),
    "fills /tmp": ("write('/tmp/x', 8 * MB)", "4 MB of disk"),
    "fills /app/output": ("write('/app/output/x', 8 * MB)", "4 MB of disk"),
    "fills two folders": ("write('/tmp/x', 3 * MB); write('/dev/shm/x', 3 * MB)", "4 MB of disk"),
    "makes empty files": ("for n in range(300): write(f'/tmp/{n}', 0)", "100 files"),
}


@pytest.mark.parametrize(("source", "cause"), GREEDY.values(), ids=GREEDY)
def test_a_greedy_program_is_ended_with_its_cause(source, cause):
    mark = new_mark()
    outcome = python(PRELUDE + source, mark, limits=SMALL)
    assert cause in outcome.cause
    assert outcome.status != 0
    assert outcome.seconds < 8
    assert len(outcome.stdout + outcome.stderr) <= MB
    assert processes_with(mark) == []


@pytest.mark.parametrize("confined", [True, False])
def test_a_loop_is_ended_and_its_neighbour_is_not(confined):
    loop = "import os, time\nos.close(1); os.close(2)\nfor _ in range(1000): time.sleep(0.01)"
    with ThreadPoolExecutor() as pool:
        neighbour = pool.submit(printed, "import time; time.sleep(0.5); print('done')", confined=confined)
        outcome = python(loop, limits=Limits(seconds=0.3), confined=confined)
    assert outcome.cause == "The program ran for longer than its time limit of 0.3 s."
    assert outcome.seconds < 5
    assert neighbour.result() == "done"


def test_the_kernel_stops_forks_even_when_nobody_looks(monkeypatch):
    monkeypatch.setattr(usage.Usage, "exceeded", lambda self: None)
    outcome = python(PRELUDE + "for n in range(40): child(); print(n, flush=True)", limits=SMALL)
    assert 10 <= len(outcome.stdout.split()) < 20


def test_memory_that_forks_share_is_counted_once():
    source = "data = b'x' * (50 * MB)\nfor _ in range(5): child()\ntime.sleep(0.2); print('done')"
    assert printed(PRELUDE + source, limits=SMALL) == "done"


def test_an_ordinary_crash_has_no_cause():
    outcome = python("1 / 0")
    assert (outcome.status, outcome.cause) == (1, None)
    assert b"ZeroDivisionError" in outcome.stderr


def test_a_child_that_stays_behind_is_ended_and_not_waited_for():
    mark = new_mark()
    outcome = python(PRELUDE + "child()", mark)
    assert (outcome.status, processes_with(mark)) == (0, [])
    assert outcome.seconds < 8


def parent(source, *arguments):
    command = [
        sys.executable,
        "-c",
        f"from scoring.programs.sandbox import *; import sys; {source}",
        *arguments,
    ]
    return subprocess.Popen(command, cwd=needs.ROOT, stdout=subprocess.PIPE, text=True)


def happens(condition):
    deadline = time.monotonic() + 8
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_nothing_outlives_a_parent_that_is_killed():
    mark = new_mark()
    with parent("run(['python', '-c', *sys.argv[1:]])", PRELUDE + "child(); time.sleep(10)", mark) as process:
        # The parent, bubblewrap's two processes, the program and its child.
        assert happens(lambda: len(processes_with(mark)) == 5)
        process.kill()
    assert happens(lambda: not processes_with(mark))


def test_nothing_outlives_a_parent_that_is_killed_while_the_sandbox_is_set_up():
    mark = new_mark()
    source = (
        "import os, time; bubblewrap._release = lambda *_: (time.sleep(0.1), os.kill(os.getpid(), 9));"
        "run(['sh', '-c', 'sleep 10', sys.argv[1]])"
    )
    with parent(f"from scoring.programs.sandbox import bubblewrap; {source}", mark) as process:
        assert process.wait() == -9
    assert happens(lambda: not processes_with(mark))


def test_a_worker_with_less_memory_than_the_limit_passes_on_what_it_has():
    source = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30));"
        "print(run(['python', '-c', 'bytes(2**30)']).cause)"
    )
    with parent(source) as process:
        assert "1,024 MB of memory" in process.stdout.read()
