"""A bakeoff with an open live table, seeded on a real corpus. It is made in a process with the site's settings."""

import random
from datetime import timedelta
from pathlib import Path

import numpy as np
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from benchmarks.site import routes, stand_ins
from benchmarks.site.crowd import SYSTEMS, Crowd
from scoring import File
from submissions.domain.accounts import api_tokens
from submissions.domain.datasets import parts
from submissions.exchange import loading
from submissions.management.database import migrate
from submissions.models import Entry, Run, Score, Split
from tests import bakeoffs

SLUG = "live"
MANIFEST = """shape = "live"
[[round]]
slug = "evaluation"
quota = { daily = 1000 }
"""


class LiveCrowd(Crowd):
    def __init__(self, folder: Path, truth: str, seed: int) -> None:
        self.words = random.Random(seed)
        self.noise = np.random.default_rng(seed)
        start = bakeoffs.started_days_ago(bakeoffs.DAYS["test_release"] + 5)
        manifest = bakeoffs.write_manifest(folder / SLUG, slug=SLUG, start=start, truth=truth, more=MANIFEST)
        self.bakeoff = loading.load(manifest).bakeoff
        self.corpus = self.bakeoff.corpora.get()
        whole = self.corpus.edition(Split.TEST)
        assert whole
        self.editions = parts.ensure(whole)
        self.sentences = [line.split() for line in truth.splitlines()]
        outputs = [self.output(0.03 + 0.02 * number) for number in range(SYSTEMS)]
        self.systems = {edition: self._systems(edition, outputs) for edition in self.editions}

    def output(self, error_rate: float) -> File:
        return self._text(self.sentences, error_rate)

    def _run(self, kind: int, entry: Entry, round: str, label: str) -> Run:
        run = super()._run(kind, entry, round, label)
        run.received_at = timezone.now() - timedelta(days=self.words.uniform(1, 4))
        return run


def seed(
    folder: Path, truth: str, teams: int, uploads: int, members: int, seed: int
) -> tuple[list[tuple[str, bytes]], list[dict[str, str]]]:
    """Ten runs a team. Returns the token and the file of each upload to come, and signed-in readers' headers."""
    migrate()
    crowd = LiveCrowd(folder, truth, seed)
    crowd.add(teams, [("closed", "evaluation", label) for label in "abcdefghij"])
    stand_ins.settle()
    if connection.vendor == "postgresql":  # As its autovacuum would within a minute.
        connection.cursor().execute("VACUUM ANALYZE")

    users = list(User.objects.filter(memberships__bakeoff=crowd.bakeoff))
    readers = [routes.signed_in(user) for user in crowd.words.sample(users, members)]
    senders = crowd.words.choices(users, k=uploads)
    tokens = {user: api_tokens.create(user, "sender") for user in set(senders)}
    # About half of these beat their team's best, and so change the ranked runs.
    files = [crowd.output(crowd.words.uniform(0.005, 0.07)) for _ in senders]
    return [(tokens[user], file.data) for user, file in zip(senders, files, strict=True)], readers


def times_of_scores(latest: int) -> list[float]:
    """When the latest live scores were stored, the earliest first."""
    scores = Score.objects.filter(edition__part="live").order_by("-created_at")[:latest]
    return sorted(at.timestamp() for at in scores.values_list("created_at", flat=True))
