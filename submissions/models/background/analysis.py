from django.db import models

from submissions.models.background.work import Work


class Analysis(Work):
    """What a page shows of a run or of two, made once by a worker. It can always be made again."""

    class Kind(models.TextChoices):
        BREAKDOWN = "breakdown"
        ERRORS = "errors"
        COMPARISON = "comparison"

    # These five name all that it depends on, so it never goes stale.
    edition = models.ForeignKey("Edition", models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    run_sha256 = models.CharField(max_length=64)
    other_sha256 = models.CharField(max_length=64, blank=True)  # Of the second run of a comparison.
    code_version = models.CharField(max_length=64)

    asked_at = models.DateTimeField(null=True)  # Null if it was foreseen, and nobody has waited for it.
    content = models.BinaryField(default=b"")  # Compressed JSON.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["edition", "kind", "run_sha256", "other_sha256", "code_version"], name="one_analysis"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} under {self.edition}"


class AnalysisBlock(models.Model):
    """A stretch of one of an analysis's long lists, so that a page loads only what it shows."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="blocks")
    listing = models.PositiveIntegerField()  # Which of the lists.
    number = models.PositiveIntegerField()
    content = models.BinaryField()  # Compressed JSON.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["analysis", "listing", "number"], name="one_analysis_block")
        ]

    def __str__(self) -> str:
        return f"block {self.number} of {self.analysis}"
