from django.db import models
from django.utils import timezone


class Mail(models.Model):
    """A message in the outbox."""

    bakeoff = models.ForeignKey("Bakeoff", models.SET_NULL, null=True, related_name="mails")
    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.subject
