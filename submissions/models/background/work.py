from django.db import models
from django.utils.translation import gettext_noop


class State(models.TextChoices):
    """The state of a run or a job. The stored values speak of scoring, since teams and the API see only runs."""

    WAITING = "received", gettext_noop("Received")
    RUNNING = "scoring", gettext_noop("Scoring")
    DONE = "scored", gettext_noop("Scored")
    FAILED = "failed", gettext_noop("Failed")


class Work(models.Model):
    """Something that a worker takes under a lease: a run to score, or a job."""

    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_token = models.UUIDField(null=True)
    due_at = models.DateTimeField()  # When the sweep acts if the work is still unfinished.
    error = models.TextField(blank=True)  # For organizers only: it may quote the truth.

    class Meta:
        abstract = True

    @property
    def is_done(self) -> bool:
        return self.state == State.DONE

    @property
    def has_failed(self) -> bool:
        return self.state == State.FAILED

    @property
    def is_finished(self) -> bool:
        return self.is_done or self.has_failed
