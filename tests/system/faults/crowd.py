"""A site with many teams that upload through HTTP, and the check of all that it promised them."""

import hashlib
import json
import random
import re
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from scoring import File, Scorer, make_task
from tests import bakeoffs
from tests.system import servers

API = "/api/v1/bakeoffs/spring"
ENTRY = "entries/ws/news/closed"
ROUNDS = ["practice"] * 6 + ["evaluation"] * 4
PATIENCE_SECONDS = 300
FORM_TOKEN = "x" * 32


@dataclass
class Upload:
    team: dict
    round: str
    label: str
    data: bytes
    by_form: bool
    receipt: int | None = None
    is_answered: bool = False
    repeats: int = 0


class Crowd:
    quotas = {"practice": 6, "evaluation": 3}  # So each team sends one run more than it may.

    def __init__(self, folder: Path, *, production: bool, truths: dict[str, str], teams: int, seconds: int):
        """`seconds` is the site's limit for scoring a run, from which its leases and sweeps derive."""
        self.folder, self.production, self.truths, self.teams = folder, production, truths, teams
        self.variables = {"BAKEOFF_SCORING_SECONDS": str(seconds), "BAKEOFF_METRICS_TOKEN": "drill"}
        self.inbox, self.random, self.uploads = servers.Inbox(), random.Random(2006), []

    @contextmanager
    def serving(self):
        with ExitStack() as stack:
            self.inbox.controller.start()
            stack.callback(lambda: self.inbox.controller.stop())
            if self.production:
                self.postgresql, self.redis = servers.PostgreSQL(), servers.Redis(self.folder)
                for server, end in ((self.postgresql, self.postgresql.remove), (self.redis, self.redis.stop)):
                    server.start()
                    stack.callback(end)
                self.variables |= {
                    "DATABASE_URL": self.postgresql.create("drill"),
                    "REDIS_URL": self.redis.url,
                }
            self.site = servers.Site(self.folder, EMAIL_URL=self.inbox.url, **self.variables)
            self._fill()
            self.client = stack.enter_context(
                httpx.Client(base_url=self.site.url, timeout=60, trust_env=False)
            )
            yield stack.enter_context(self.site.serving())

    def _fill(self):
        quotas = "".join(f"[quotas.{round}]\ntotal = {total}\n" for round, total in self.quotas.items())
        start, truth = bakeoffs.started_days_ago(25), self.truths["evaluation"]
        manifest = bakeoffs.write_manifest(self.folder / "spring", start=start, truth=truth, more=quotas)
        manifest.with_name("development.txt").write_text(self.truths["practice"])
        self.site.load(manifest)
        for number, team in enumerate(self.site.ask("enter_teams", self.teams)):
            for label, round in zip("abcdefghij", ROUNDS, strict=True):
                self.uploads.append(Upload(team, round, label, self.run_for(round), by_form=number % 2 == 0))
        self.random.shuffle(self.uploads)

    def run_for(self, round):
        """The truth with some words joined."""
        text = bytearray(self.truths[round].encode())
        for _ in range(self.random.randint(5, 5 + len(text) // 200)):
            if (space := text.find(b" ", self.random.randrange(len(text)))) >= 0:
                del text[space]
        return bytes(text)

    def send(self, upload):
        """As a careful participant does: repeat until the site gives a receipt or says that no attempt is left."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                response = self._by_form(upload) if upload.by_form else self._by_api(upload)
                if upload.receipt or "No attempts are left" in response.text:
                    upload.is_answered = True
                    return
                assert response.status_code == 503, f"{response.status_code}: {response.text}"
            upload.repeats += 1
            time.sleep(0.5)
        raise TimeoutError(f"No answer to run {upload.label} of {upload.team['name']}")

    def _by_api(self, upload):
        fields = {"round": upload.round, "id": upload.label, "automatic": "true"}
        response = self.client.post(
            f"{API}/{ENTRY}/runs",
            data=fields,
            files={"file": ("run.txt", upload.data)},
            headers=_bearer(upload),
        )
        upload.receipt = response.json()["number"] if response.is_success else None
        return response

    def _by_form(self, upload):
        if upload.repeats:  # The error page asks people to look at their runs before they try again.
            listed = self.client.get(f"{API}/runs", headers=_bearer(upload))
            runs = listed.json()["items"] if listed.is_success else []
            upload.receipt = next((run["number"] for run in runs if run["id"] == upload.label), None)
            if upload.receipt or not listed.is_success:
                return listed
        fields = {
            "round": upload.round,
            "label": upload.label,
            "automatic": "on",
            "csrfmiddlewaretoken": FORM_TOKEN,
        }
        cookies = {"Cookie": f"sessionid={upload.team['session']}; csrftoken={FORM_TOKEN}"}
        response = self.client.post(
            f"/b/spring/{ENTRY}/", data=fields, files={"file": ("run.txt", upload.data)}, headers=cookies
        )
        if receipt := re.search(r"receipt=(\d+)", response.headers.get("Location", "")):
            upload.receipt = int(receipt[1])
        return response

    def depths(self):
        text = self.client.get("/metrics", headers={"Authorization": "Bearer drill"}).raise_for_status().text
        [depth] = (own for own in text_string_to_metric_families(text) if own.name == "bakeoff_queue_depth")
        return {sample.labels["queue"]: sample.value for sample in depth.samples}

    def _is_drained(self):
        with suppress(httpx.HTTPError):
            return not any(self.depths().values())
        return False

    def wait_until_drained(self):
        servers.wait_for(self._is_drained, "the queue and the outbox to empty", PATIENCE_SECONDS, 0.3)

    def check(self):
        """Returns the figures, or fails on the first broken promise."""
        runs = self.site.ask("runs")
        received = {own.receipt: own for own in self.uploads if own.receipt}
        assert sorted(received) == [run["number"] for run in runs], "Receipts and runs differ"
        wanted = {
            (f"team{n}", round): total for n in range(self.teams) for round, total in self.quotas.items()
        }
        assert Counter((run["team"], run["round"]) for run in runs) == wanted, "A quota is not exact"

        training = File("training", bakeoffs.TRAINING.encode())
        scorers = {
            round: Scorer(make_task("ws", "zh-Hans"), [File("truth", text.encode())], training=training)
            for round, text in self.truths.items()
        }
        for run in runs:
            upload = received[run["number"]]
            [offline] = scorers[upload.round].score([File("run", upload.data)])
            assert (run["sha256"], run["is_whole"]) == (hashlib.sha256(upload.data).hexdigest(), True), run
            assert run["scores"] == json.loads(json.dumps([[offline.metrics, offline.intervals]])), run
            mails = self.inbox.texts(f"{run['team']}@example.org", f"{upload.round} run {upload.label}:")
            assert any(run["sha256"] in text for text in mails), f"No receipt was mailed for {run}"

        identities = Counter(mail["Message-ID"] for mail in self.inbox.messages)
        assert len(identities) == len(runs), "A message was written twice"
        waits = sorted(run["waited"] for run in runs)
        return {
            "uploads": len(self.uploads),
            "receipts": len(runs),
            "uploads repeated": sum(own.repeats > 0 for own in self.uploads),
            "runs tried again": sum(run["attempts"] > 1 for run in runs),
            "mails sent twice": identities.total() - len(identities),
            "median wait for a score": waits[len(waits) // 2],
            "longest wait for a score": waits[-1],
        }


def _bearer(upload):
    return {"Authorization": f"Bearer {upload.team['token']}"}
