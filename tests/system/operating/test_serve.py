import re
import signal
import socket
import stat
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests import bakeoffs
from tests.system.servers import wait_for
from tests.system.visitor import Visitor


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=1)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_the_demo_from_start_to_ctrl_c(embedded):
    with embedded.serving("--demo") as site:
        assert f"{site.url}/" in site.output
        email, password = re.search(r"(participant@\S+) +password: (\S+)", site.output).groups()
        results = f"{site.url}/api/v1/bakeoffs/demo-finished/results/ner/news/closed"
        assert len({run["metrics"]["f1"] for run in httpx.get(results, trust_env=False).json()["runs"]}) == 6
        assert httpx.get(results.replace("demo-finished", "demo"), trust_env=False).status_code == 404

        visitor = Visitor(site.url, "demo", "ws/news/closed")
        assert "generated from a small grammar" in visitor.client.get("/b/demo/").text
        receipt = visitor.upload(
            visitor.client.get("/b/demo/data/ws/news/development-sample").content, "practice"
        )
        wait_for(lambda: visitor.has_score(receipt), "the score")
        visitor.send("/accounts/logout/")
        assert email in visitor.send("/accounts/login/", login=email, password=password).text

        started = site.descendants()
        listening = [c for p in started for c in p.net_connections() if c.status == psutil.CONN_LISTEN]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(30) == 0
        assert survivors(started) == []
        assert "Traceback" not in site.output

    assert stat.S_IMODE((site.folder / "data").stat().st_mode) == 0o700
    with embedded.serving("--demo"):
        assert password in site.output
        assert len(httpx.get(results, trust_env=False).json()["runs"]) == 6


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process that its parent died")
def test_killing_the_runner_leaves_nothing_behind(embedded):
    with embedded.serving() as site:
        assert "/setup/" in site.output
        started = site.descendants()
        site.process.kill()
        wait_for(lambda: not survivors(started), "the children to stop", seconds=30)


def test_a_port_in_use_is_named(embedded):
    with socket.create_server(("127.0.0.1", embedded.port), reuse_port=True):
        result = embedded.run("serve", "--port", str(embedded.port))
    assert result.returncode == 1
    assert f"Port {embedded.port} is in use" in result.stderr


def test_twenty_simultaneous_uploads_over_http_against_a_quota_of_three(site, tmp_path):
    site.load(bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(25)))
    with site.serving():
        visitor, gate = Visitor(site.url, "spring", "ws/news/closed"), threading.Barrier(20)

        def upload(number):
            gate.wait(30)
            try:
                return visitor.upload(bakeoffs.run_text(number).encode(), "evaluation", "").path
            except httpx.HTTPStatusError as error:
                return "No attempts are left" in error.response.text and "spent"

        with ThreadPoolExecutor(20) as pool:
            assert Counter(pool.map(upload, range(20))) == {visitor.page: 3, "spent": 17}
        assert sorted(re.findall(r">Evaluation (\w+)</a>", visitor.client.get(visitor.page).text)) == [
            "a",
            "b",
            "c",
        ]
