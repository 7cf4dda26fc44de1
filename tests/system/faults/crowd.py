"""A site with many teams that upload through HTTP, and the check of all that it promised them."""

import hashlib
import json
import random
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress

import httpx
from prometheus_client.parser import text_string_to_metric_families

from scoring import File, Scorer, make_task
from tests import bakeoffs
from tests.system import servers, spring
from tests.system.faults.upload import PATIENCE_SECONDS, Upload

ROUNDS = ["practice"] * 6 + ["evaluation"] * 4  # Of each team's ten uploads.
TINY_TRUTHS = {"evaluation": bakeoffs.TRUTH, "practice": bakeoffs.DEVELOPMENT * 9}
METRICS_TOKEN = "drill"


class Crowd:
    quotas = {"practice": 6, "evaluation": 3}  # So each team sends one run more than it may.

    def __init__(self, folder, *, production, truths, teams, seconds):
        """`seconds` is the site's limit for scoring a run, from which its leases and sweeps derive."""
        self.folder = folder
        self.production = production
        self.truths = truths
        self.team_count = teams
        self.variables = {"BAKEOFF_SCORING_SECONDS": str(seconds), "BAKEOFF_METRICS_TOKEN": METRICS_TOKEN}
        self.inbox = servers.Inbox()
        self.random = random.Random(2006)
        self.uploads = []

    @contextmanager
    def serving(self):
        with ExitStack() as stack:
            stack.enter_context(self.inbox)
            if self.production:
                self._start_postgresql_and_redis(stack)
            self.site = servers.Site(self.folder, EMAIL_URL=self.inbox.url, **self.variables)
            self._load_the_bakeoff()
            self._plan_uploads()
            self.client = httpx.Client(base_url=self.site.url, timeout=60, trust_env=False)
            with self.client, self.site.serving():
                yield self.site

    def _start_postgresql_and_redis(self, stack):
        self.postgresql = servers.PostgreSQL()
        self.postgresql.start()
        stack.callback(self.postgresql.remove)
        self.redis = stack.enter_context(servers.Redis(self.folder))
        self.variables["DATABASE_URL"] = servers.create_database(self.postgresql.url, "drill")
        self.variables["REDIS_URL"] = self.redis.url

    def _load_the_bakeoff(self):
        quotas = "".join(
            f'[quotas.{round}]\ndaily = "unlimited"\ntotal = {total}\n'
            for round, total in self.quotas.items()
        )
        manifest = spring.write(self.folder, truth=self.truths["evaluation"], more=quotas)
        manifest.with_name("development.txt").write_text(self.truths["practice"])
        self.site.load(manifest)

    def _plan_uploads(self):
        for number, team in enumerate(self.site.ask("enter_teams", self.team_count)):
            for label, round in zip("abcdefghij", ROUNDS, strict=True):
                self.uploads.append(Upload(team, round, label, self.run_for(round), by_form=number % 2 == 0))
        self.random.shuffle(self.uploads)

    def run_for(self, round):
        """The truth with some words joined."""
        text = bytearray(self.truths[round].encode())
        for _ in range(self.random.randint(5, 5 + len(text) // 200)):
            space = text.find(b" ", self.random.randrange(len(text)))
            if space >= 0:
                del text[space]
        return bytes(text)

    def send(self, upload):
        upload.send(self.client)

    def depths(self):
        """How much waits in each queue, by the site's metrics."""
        response = self.client.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"})
        families = text_string_to_metric_families(response.raise_for_status().text)
        [depth] = (family for family in families if family.name == "bakeoff_queue_depth")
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
        uploads_by_receipt = {upload.receipt: upload for upload in self.uploads if upload.receipt}
        assert sorted(uploads_by_receipt) == [run["number"] for run in runs], "Receipts and runs differ"
        self._check_quotas(runs)
        scorers = {round: _offline_scorer(truth) for round, truth in self.truths.items()}
        for run in runs:
            upload = uploads_by_receipt[run["number"]]
            self._check_run(run, upload, scorers[upload.round])

        message_ids = Counter(mail["Message-ID"] for mail in self.inbox.messages)
        assert len(message_ids) == len(runs), "A message was written twice"
        waits = sorted(run["waited"] for run in runs)
        return {
            "uploads": len(self.uploads),
            "receipts": len(runs),
            "uploads repeated": sum(upload.repeats > 0 for upload in self.uploads),
            "runs tried again": sum(run["attempts"] > 1 for run in runs),
            "mails sent twice": message_ids.total() - len(message_ids),
            "median wait for a score": waits[len(waits) // 2],
            "longest wait for a score": waits[-1],
        }

    def _check_quotas(self, runs):
        allowed = {(upload.team["name"], upload.round): self.quotas[upload.round] for upload in self.uploads}
        assert Counter((run["team"], run["round"]) for run in runs) == allowed, "A quota is not exact"

    def _check_run(self, run, upload, scorer):
        assert run["sha256"] == hashlib.sha256(upload.data).hexdigest(), run
        assert run["is_whole"], run
        [offline] = scorer.score([File("run", upload.data)])
        assert run["scores"] == json.loads(json.dumps([[offline.metrics, offline.intervals]])), run
        mails = self.inbox.texts(f"{run['team']}@example.org", f"{upload.round} run {upload.label}:")
        assert any(run["sha256"] in text for text in mails), f"No receipt was mailed for {run}"


def _offline_scorer(truth):
    training = File("training", bakeoffs.TRAINING.encode())
    return Scorer(make_task("ws", "zh-Hans"), [File("truth", truth.encode())], training=training)
