from typing import Any

import numpy as np
from django.db import models
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_noop

from scoring import Result
from scoring.stats import tallies
from scoring.stats.ranks import Evidence
from scoring.stats.tallies import Tally
from submissions.models.datasets.edition import Edition


class Reference(models.TextChoices):
    BASELINE = gettext_noop("baseline")
    TOPLINE = gettext_noop("topline")


def score_key(rated_sha256: str, run_sha256: str) -> Coalesce:
    """From the paths of these two fields. Under one edition, runs with the same key have the same score."""
    return Coalesce(NullIf(rated_sha256, models.Value("")), run_sha256)


class Score(models.Model):
    """The figures of a run, or of a reference system, under one edition.

    They never change, except that an organizer's own scorer adds the interval later.
    """

    edition = models.ForeignKey("Edition", models.CASCADE, related_name="scores")
    run = models.ForeignKey("Run", models.CASCADE, null=True, related_name="scores")
    reference = models.CharField(max_length=20, choices=Reference, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    value = models.FloatField(
        null=True
    )  # The ranking metric, negated where lower is better. It is for sorting.
    metrics = models.JSONField()
    intervals = models.JSONField()
    awaits_interval = models.BooleanField(default=False)
    notices = models.JSONField()
    tally = models.BinaryField()  # An .npz archive.
    replicates = models.BinaryField()  # Little-endian doubles.
    fingerprints = models.BinaryField()  # Little-endian 32-bit integers.
    # Only a rated run has one. It stands for the file's SHA-256 in caches, since equal files may be rated differently.
    rated_sha256 = models.CharField(max_length=64, blank=True)

    ARRAYS = ("tally", "replicates", "fingerprints")

    class Meta:
        indexes = [models.Index(fields=["edition", "-value"], name="best_scores")]
        constraints = [
            models.UniqueConstraint(fields=["run", "edition"], name="one_score_a_run"),
            models.UniqueConstraint(
                fields=["edition", "reference"], condition=models.Q(run=None), name="one_score_a_reference"
            ),
        ]

    def __str__(self) -> str:
        return f"score of {self.reference or self.run}"

    @staticmethod
    def fields_of(result: Result) -> dict[str, Any]:
        evidence = result.evidence
        return {
            "value": evidence.score if evidence else None,
            "metrics": result.metrics,
            "intervals": result.intervals,
            "notices": result.notices,
            "rated_sha256": result.rated_sha256,
            "tally": tallies.pack(result.tally),
            "replicates": evidence.replicates.astype("<f8").tobytes() if evidence else b"",
            "fingerprints": evidence.fingerprints.astype("<u4").tobytes() if evidence else b"",
        }

    def read_tally(self) -> Tally:
        return tallies.unpack(bytes(self.tally))

    def evidence(self, edition: Edition) -> Evidence:
        assert self.value is not None
        replicates = np.frombuffer(self.replicates, "<f8")
        fingerprints = np.frombuffer(self.fingerprints, "<u4")
        return Evidence(self.value, replicates, fingerprints, edition.effective_units)

    def result(self, edition: Edition) -> Result:
        """The result as the scorer gave it. The edition is passed in to save a query."""
        evidence = None if self.value is None else self.evidence(edition)
        return Result("", self.metrics, self.intervals, self.notices, self.read_tally(), evidence)
