"""The real `bakeoff` command against a running site."""

import json
import re
import stat
import subprocess

from tests import bakeoffs
from tests.site.datasets import tweets
from tests.site.datasets.cases import corpus_of
from tests.system import spring
from tests.system.relay import Relay
from tests.system.servers import SITE, clean_environment
from tests.system.visitor import Visitor

PRACTICE = ["--entry", spring.ENTRY, "--round", "practice", "--automatic"]


class Client:
    """The `bakeoff` command of someone whose home and working folder is `folder`."""

    def __init__(self, folder, **variables):
        self.folder = folder
        self.environment = clean_environment(
            XDG_CONFIG_HOME=str(folder / "config"), HOME=str(folder), **variables
        )

    def run(self, *arguments, stdin=None, succeeds=True):
        result = subprocess.run(
            [SITE.with_name("bakeoff"), *arguments],
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
            start_new_session=True,  # Or the prompt for the token would go to the terminal.
        )
        assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
        assert "Traceback" not in result.stderr
        return result

    def output(self, *arguments, stdin=None):
        return self.run(*arguments, stdin=stdin).stdout

    def refusal(self, *arguments):
        return self.run(*arguments, succeeds=False).stderr


class ReplyLosingRelay(Relay):
    """The first upload reaches the site, and its answer never comes back."""

    lost_reply = None

    def on_reply(self, connection, chunk):
        if b"multipart/form-data" in connection.requests and self.lost_reply is None:
            self.lost_reply = chunk
            connection.cut()
        else:
            super().on_reply(connection, chunk)


def test_from_login_to_a_score(shared_site, unique_name, tmp_path):
    slug = unique_name
    shared_site.load(spring.write(tmp_path, slug=slug, corpus={"licence": "For research only."}))
    visitor = Visitor(shared_site.url, slug, spring.ENTRY, unique_name)
    token = visitor.token()
    client = Client(tmp_path)

    log_in(client, shared_site, token, visitor.email)
    download(client, slug)
    assert "f1 1.0000" in client.output(
        "submit", slug, "got/news-ws-development-truth.txt", *PRACTICE, "--wait"
    )

    good = tmp_path / "news_test_result_WS_C_k.txt"
    good.write_text(bakeoffs.run_text(20), encoding="gb18030")
    truncated = tmp_path / "news_test_result_WS_C_m.txt"
    truncated.write_text(bakeoffs.run_text()[:-11])
    submit = ["submit", slug, "--round", "evaluation", "--automatic", "--wait"]
    assert "_m.txt, line 59: The run ends" in client.refusal(*submit, good.name, truncated.name)
    assert "evaluation, 3 left" in client.output("status", slug)
    assert "This file is for the test input" in client.refusal("submit", slug, good.name, *PRACTICE)
    (tmp_path / "again.txt").write_text(bakeoffs.DEVELOPMENT.replace("河水", "河 水"))
    again = ["submit", slug, "again.txt", "--id", "a", *PRACTICE]
    assert "It replaced your earlier run a" in client.output(*again)

    with ReplyLosingRelay(shared_site.port) as relay:
        client.run("login", f"http://127.0.0.1:{relay.port}", "--token", token)
        printed = client.output(*submit, good.name)
    assert relay.lost_reply.startswith(b"HTTP/1.1 201")
    assert "received before" in printed
    assert "evaluation run k of ws/news/closed: scored, and the score is held back" in printed

    client.run("login", shared_site.url, "--token", token)
    status = json.loads(client.output("status", slug, "--json"))
    assert [run["id"] for run in status["runs"]] == ["k", "a", "a"]
    assert status["entries"][0]["attempts"]["evaluation"]["left"] == 2


def log_in(client, site, token, email):
    assert "bakeoff login" in client.refusal("status")
    assert "valid token" in client.refusal("login", site.url, "--token", "wrong")
    # This address is not a loopback one, yet a request to it could reach only the test's site.
    assert "unencrypted" in client.refusal("login", f"http://0.0.0.0:{site.port}", "--token", token)
    assert f"as {email}" in client.output("login", f"{site.url}/b/spring/", stdin=token)
    [saved_login] = client.folder.rglob("login.json")
    assert stat.S_IMODE(saved_login.stat().st_mode) == 0o600


def download(client, slug):
    assert "For research only." in client.refusal("download", slug)
    assert client.output("download", slug, "--to", "got", "--accept-licence").count("fetched") == 6
    training = client.folder / "got/news-ws-training.txt"
    training.write_text("damaged")
    assert client.output("download", slug, "--to", "got").count("fetched") == 1
    assert training.read_text() == bakeoffs.TRAINING


def test_a_run_outside_the_set_of_answers_is_refused_before_any_is_sent(shared_site, unique_name, tmp_path):
    slug = unique_name
    shared_site.load(spring.write(tmp_path, slug=slug, truth=tweets.TRUTH, corpus=corpus_of("label")))
    visitor = Visitor(shared_site.url, slug, "label/news/closed", unique_name)
    client = Client(tmp_path)
    client.run("login", shared_site.url, "--token", visitor.token())
    client.run("download", slug, "--to", ".")
    sample = tmp_path / "news-label-test-sample.csv"
    (tmp_path / "short.csv").write_text(sample.read_text().replace("negative", "NEG"))

    submit = ["submit", slug, "--entry", "label/news/closed", "--round", "evaluation", "--automatic"]
    assert "not among the classes: “NEG”" in client.refusal(*submit, sample.name, "short.csv")
    assert "evaluation, 3 left" in client.output("status", slug)


def test_a_terminal_shows_the_progress_of_downloads_and_uploads(shared_site, unique_name, tmp_path):
    slug = unique_name
    shared_site.load(spring.write(tmp_path, slug=slug))
    visitor = Visitor(shared_site.url, slug, spring.ENTRY, unique_name)
    client = Client(tmp_path, TTY_COMPATIBLE="1", TERM="xterm", NO_COLOR="1")
    client.run("login", shared_site.url, "--token", visitor.token())
    full_bar = r" ━+ ([\d.]+)/\1 "

    downloading = client.run("download", slug, "--to", ".")
    assert re.search(r"news-ws-training\.txt" + full_bar, downloading.stderr)

    (tmp_path / "run.txt").write_text(bakeoffs.DEVELOPMENT)
    uploading = client.run("submit", slug, "run.txt", *PRACTICE)
    assert re.search(r"run\.txt" + full_bar, uploading.stderr)
