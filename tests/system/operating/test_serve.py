"""`bakeoff-site serve`: how it starts and how it stops."""

import re
import signal
import socket
import stat

import psutil

from tests.system import pages
from tests.system.servers import wait_for
from tests.system.visitor import Visitor, get

DEMO_RESULTS = "/api/v1/bakeoffs/{}/results/ner/news/closed"


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until_gone(processes, seconds):
    wait_for(lambda: not any(map(is_alive, processes)), "the site's processes to stop", seconds)


def listening_addresses(processes):
    addresses = set()
    for process in processes:
        connections = process.net_connections()
        addresses |= {listener.laddr.ip for listener in connections if listener.status == psutil.CONN_LISTEN}
    return addresses


def finished_demo_runs(site):
    return get(site.url + DEMO_RESULTS.format("demo-finished")).json()["runs"]


def check_the_demos_live_table(site):
    address = site.url + DEMO_RESULTS.format("demo")
    table = get(address + "?primary=1").json()
    assert table["live"]
    assert sorted(run["team_runs"] for run in table["runs"]) == [2, 2, 3, 3, 3]
    assert len({run["last_upload"] for run in table["runs"]}) == 5
    assert get(address + "?live=0").status_code == 404
    assert pages.says(get(f"{site.url}/b/demo/"), "See the live table")


def check_the_demos_board(site):
    teams = get(f"{site.url}/api/v1/bakeoffs/demo-languages/boards/sentiment/closed").json()["teams"]
    assert [team["score"] is not None for team in teams] == [True, True, True, True, False]
    runs = get(f"{site.url}/api/v1/bakeoffs/demo-languages/results/number/velmari/closed").json()["runs"]
    errors = [run["metrics"]["rmse"] for run in runs]
    assert len(errors) == 5
    assert errors == sorted(errors)
    assert pages.says(get(f"{site.url}/b/demo-languages/"), "Sentiment in all languages")
    overview = get(f"{site.url}/b/demo-languages/results/")
    assert pages.says(overview, "Baseline")
    assert not pages.says(overview, "topline")
    assert pages.says(get(f"{site.url}/b/demo-languages/teams/"), "Ridge regression on whole words.")


def test_the_demo_from_start_to_ctrl_c(embedded):
    with embedded.serving("--demo") as site:
        assert f"{site.url}/" in site.output
        email, password = re.search(r"(participant@\S+) +password: (\S+)", site.output).groups()
        assert len({run["metrics"]["f1"] for run in finished_demo_runs(site)}) == 6
        check_the_demos_live_table(site)
        check_the_demos_board(site)

        visitor = Visitor(site.url, "demo", "ws/news/closed")
        assert pages.says(visitor.client.get("/b/demo/"), "generated from a small grammar")
        sample = visitor.client.get("/b/demo/data/ws/news/development-sample").content
        visitor.wait_for_scores(visitor.upload(sample, "practice"))
        visitor.send("/accounts/logout/")
        assert pages.says(visitor.send("/accounts/login/", login=email, password=password), email)

        started = site.descendants()
        assert listening_addresses(started) == {"127.0.0.1"}
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(30) == 0
        wait_until_gone(started, seconds=1)
        assert "Traceback" not in site.output

    assert stat.S_IMODE((site.folder / "data").stat().st_mode) == 0o700
    with embedded.serving("--demo"):
        assert password in site.output
        assert len(finished_demo_runs(site)) == 6


def test_killing_the_runner_leaves_nothing_behind(embedded):
    with embedded.serving() as site:
        assert "/setup/" in site.output
        started = site.descendants()
        site.process.kill()
        wait_until_gone(started, seconds=30)


def test_a_module_in_the_current_folder_does_not_replace_the_sites_own(embedded):
    (embedded.folder / "scoring.py").write_text("raise SystemExit('An organizer wrote this.')")
    result = embedded.run("check")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_port_in_use_is_named(embedded):
    with socket.create_server(("127.0.0.1", embedded.port), reuse_port=True):
        result = embedded.run("serve", "--port", str(embedded.port))
    assert result.returncode == 1
    assert f"Port {embedded.port} is in use" in result.stderr


def test_a_command_multiplies_matrices_in_one_thread(embedded):
    embedded.environment.pop("OPENBLAS_NUM_THREADS", None)
    script = "import numpy, psutil; print(psutil.Process().num_threads())"
    assert embedded.run("shell", "--verbosity=0", "--command", script).stdout == "1\n"
