"""The real `bakeoff` command, and schemathesis, against a running site."""

import json
import re
import socket
import stat
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from tests import bakeoffs
from tests.system.people import PASSWORD, Person
from tests.system.servers import clean_environment
from tests.system.visitor import Visitor

PROGRAMS = Path(sys.executable).parent


def shell(folder, stream="stdout", **variables):
    def bakeoff(*arguments, stdin=None, succeeds=True):
        environment = clean_environment(XDG_CONFIG_HOME=str(folder / "config"), HOME=str(folder), **variables)
        done = subprocess.run(
            [PROGRAMS / "bakeoff", *arguments],
            cwd=folder,
            env=environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
            start_new_session=True,  # Or the prompt for the token would go to the terminal.
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return getattr(done, stream) if succeeds else done.stderr

    return bakeoff


@contextmanager
def losing_one_reply(port):
    """A relay on loopback. The first upload reaches the site, and its answer never comes back."""
    lost = []

    def relay(client):
        with client, socket.create_connection(("127.0.0.1", port)) as site, suppress(OSError):
            sent = bytearray()

            def forward():
                with suppress(OSError):
                    while chunk := client.recv(65536):
                        sent.extend(chunk)
                        site.sendall(chunk)
                    site.shutdown(socket.SHUT_RDWR)

            threading.Thread(target=forward, daemon=True).start()
            while chunk := site.recv(65536):
                if b"multipart/form-data" in sent and not lost:
                    lost.append(chunk)
                    return client.shutdown(socket.SHUT_RDWR)
                client.sendall(chunk)
        return None

    def serve():
        with suppress(OSError):
            while True:
                threading.Thread(target=relay, args=[server.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
    assert lost[0].startswith(b"HTTP/1.1 201")


def test_from_login_to_a_score(site, tmp_path):
    licence = {"licence": "For research only."}
    site.load(
        bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(25), corpus=licence)
    )
    bakeoff = shell(tmp_path)
    with site.serving():
        token = Visitor(site.url, "spring", "ws/news/closed").token()
        assert "bakeoff login" in bakeoff("status", succeeds=False)
        assert "valid token" in bakeoff("login", site.url, "--token", "wrong", succeeds=False)
        assert "unencrypted" in bakeoff("login", "http://bakeoff.invalid", "--token", token, succeeds=False)
        assert "as alder@example.org" in bakeoff("login", f"{site.url}/b/spring/", stdin=token)
        assert stat.S_IMODE(next(tmp_path.rglob("login.json")).stat().st_mode) == 0o600

        assert "For research only." in bakeoff("download", "spring", succeeds=False)
        assert bakeoff("download", "spring", "--to", "got", "--accept-licence").count("fetched") == 6
        (tmp_path / "got/news-ws-training.txt").write_text("damaged")
        assert bakeoff("download", "spring", "--to", "got").count("fetched") == 1
        assert (tmp_path / "got/news-ws-training.txt").read_text() == bakeoffs.TRAINING

        practice = ["--entry", "ws/news/closed", "--round", "practice", "--automatic"]
        assert "f1 1.0000" in bakeoff(
            "submit", "spring", "got/news-ws-development-truth.txt", *practice, "--wait"
        )
        good, bad = tmp_path / "news_test_result_WS_C_k.txt", tmp_path / "news_test_result_WS_C_m.txt"
        good.write_text(bakeoffs.run_text(20), encoding="gb18030")
        bad.write_text(bakeoffs.run_text()[:-11])
        submit = ["submit", "spring", "--round", "evaluation", "--automatic", "--wait", good.name]
        assert "_m.txt, line 59: The run ends" in bakeoff(*submit, bad.name, succeeds=False)
        assert "evaluation, 3 left" in bakeoff("status", "spring")

        with losing_one_reply(site.port) as relay:
            bakeoff("login", relay, "--token", token)
            printed = bakeoff(*submit)
        assert "received before" in printed
        assert "evaluation run k of ws/news/closed: scored, and the score is held back" in printed
        bakeoff("login", site.url, "--token", token)
        status = json.loads(bakeoff("status", "spring", "--json"))
        assert (
            [run["id"] for run in status["runs"]],
            status["entries"][0]["attempts"]["evaluation"]["left"],
        ) == (["k", "a"], 2)


def test_a_terminal_shows_the_progress_of_downloads_and_uploads(site, tmp_path):
    site.load(bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(25)))
    bakeoff = shell(tmp_path, stream="stderr", TTY_COMPATIBLE="1", TERM="xterm", NO_COLOR="1")
    with site.serving():
        bakeoff("login", site.url, "--token", Visitor(site.url, "spring", "ws/news/closed").token())
        assert re.search(r"news-ws-training\.txt ━+ ([\d.]+)/\1 ", bakeoff("download", "spring", "--to", "."))
        (tmp_path / "run.txt").write_text(bakeoffs.DEVELOPMENT)
        practice = ["--entry", "ws/news/closed", "--round", "practice", "--automatic"]
        assert re.search(r"run\.txt ━+ ([\d.]+)/\1 ", bakeoff("submit", "spring", "run.txt", *practice))


def test_schemathesis_finds_no_server_error_or_schema_violation(production, tmp_path):
    runs = [{"team": "Rival", "id": label, "text": bakeoffs.run_text(9 * n)} for n, label in enumerate("ab")]
    production.environment["BAKEOFF_API_RATE"] = "1000000"
    production.load(
        bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(60), runs=runs)
    )
    with production.serving() as site:
        visitor = Visitor(site.url, "spring", "ws/news/closed")
        visitor.upload(bakeoffs.DEVELOPMENT.replace("河水", "河 水").encode(), "practice")
        visitor.send(re.search(r"/setup/\S+", site.output)[0], email="alder@example.org", password=PASSWORD)
        # With real names in the path, the requests reach the operations and not only their 404.
        known = {
            "slug": "spring",
            "task": "ws",
            "corpus": "news",
            "track": "closed",
            "key": "training",
            "number": 3,
        }
        lines = [f'"path.{name}" = {json.dumps(value)}' for name, value in known.items()]
        for configuration in ("", "\n".join(["[parameters]", *lines])):
            (tmp_path / "schemathesis.toml").write_text(configuration)
            checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
            command = [
                PROGRAMS / "schemathesis",
                "run",
                f"{site.url}/api/v1/openapi.json",
                "--checks",
                checks,
            ]
            command += ["--header", f"Authorization: Bearer {visitor.token()}", "--seed", "2006"]
            command += [
                "--phases",
                "fuzzing" if not configuration else "coverage,fuzzing",
                "--max-examples",
                "15",
            ]
            done = subprocess.run(
                command, cwd=tmp_path, env=clean_environment(), capture_output=True, text=True, timeout=900
            )
            assert done.returncode == 0, done.stdout[-6000:]
            assert int(re.search(r"Tested: (\d+)", done.stdout)[1]) > 35
            print(done.stdout)
    assert "Traceback" not in site.output


def test_the_reference_page_works_under_the_sites_content_policy(embedded, browser):
    with embedded.serving() as site:
        reader, elsewhere = Person(browser, site.url, "reader"), []
        reader.page.on(
            "request", lambda own: own.url.startswith((site.url, "data:")) or elsewhere.append(own.url)
        )
        reader.open("/api/v1/docs")
        reader.page.get_by_text("Submit Run").click()
        reader.page.get_by_text("It is safe to repeat").wait_for()
    assert elsewhere == []
