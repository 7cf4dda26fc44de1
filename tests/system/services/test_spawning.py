"""Where a worker's processes are spawned and not forked, as on macOS."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import bakeoffs, needs
from tests.system import spring
from tests.system.servers import wait_for
from tests.system.visitor import Visitor

SPAWNING = Path(__file__).with_name("spawning")
ERRORS = {"hang": "SoftTimeLimitExceeded", "exhaust": "MemoryError"}


def spawned_processes(site):
    return [child for child in site.child("--queues=runs").children() if "--billiard-fork" in child.cmdline()]


@pytest.mark.slow
@pytest.mark.takes(seconds=40)
def test_the_demo_starts_and_an_upload_is_scored_and_logged(embedded):
    (embedded.folder / "scoring.py").write_text("raise SystemExit('An organizer wrote this.')")
    heartbeat = embedded.folder / "heartbeat"
    embedded.environment |= {"PYTHONPATH": str(SPAWNING), "BAKEOFF_LOG": "json"}
    embedded.environment["BAKEOFF_HEARTBEAT"] = str(heartbeat)
    with embedded.serving("--demo") as site:
        visitor = Visitor(site.url, "demo", "ws/news/closed")
        sample = visitor.client.get("/b/demo/data/ws/news/development-sample").content
        visitor.wait_for_scores(visitor.upload(sample, "practice"))
        pids = {process.pid for process in spawned_processes(site)}
        assert len(pids) == 2
        lines = [json.loads(line) for line in site.output.splitlines() if line.startswith("{")]
        assert pids & {line["process"] for line in lines}
        assert heartbeat.exists()
        assert "Traceback" not in site.output


@pytest.mark.slow
@pytest.mark.takes(seconds=40)
def test_the_limits_of_time_and_memory_hold(embedded, tmp_path):
    embedded.load(spring.write(tmp_path, more="[quotas.evaluation]\ntotal = 5\n"))
    embedded.environment |= {
        "DJANGO_SETTINGS_MODULE": "tests.system.faults.faulty_settings",
        "PYTHONPATH": os.pathsep.join(map(str, [SPAWNING, needs.ROOT])),
        "BAKEOFF_SCORING_SECONDS": "4",
        "BAKEOFF_SCORER_WORKERS": "1",
        "BAKEOFF_WORKER_MB": "1024",
    }
    with embedded.serving() as site:
        visitor = Visitor(site.url, "spring", spring.ENTRY)
        for fault in [*ERRORS, "freeze"]:
            files = {"file": (fault, bakeoffs.run_text())}
            visitor.send(visitor.page, files, round="evaluation", label=fault, automatic="on")
        for sign in [*ERRORS.values(), "Hard time limit"]:
            wait_for(lambda sign=sign: sign in site.output, sign)
        visitor.wait_for_scores(visitor.upload(bakeoffs.DEVELOPMENT.encode(), "practice"))
        assert spawned_processes(site)


def test_without_the_kernels_limit_a_process_that_takes_too_much_memory_ends_itself():
    script = [
        "import sys, time",
        "from bakeoff_site import celery",
        "from django.conf import settings",
        "settings.configure(WORKER_BYTES=2**28)",
        "celery.resource.setrlimit = lambda *_: None",
        "sys.platform = 'freebsd'",
        "celery.limit_memory()",
        "taken = b'x' * 2**28",
        "time.sleep(60)",
    ]
    result = subprocess.run([sys.executable, "-c", "\n".join(script)], capture_output=True, text=True)
    assert result.returncode == 1
    assert "BAKEOFF_WORKER_MB" in result.stderr
