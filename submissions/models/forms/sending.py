from django.db import models


class Sending(models.Model):
    """One sending of one form, which is being carried out or has been. It names neither the form nor its sender."""

    key = models.CharField(max_length=64, primary_key=True)
    begun_at = models.DateTimeField(db_index=True)
    answered_at = models.DateTimeField(null=True)
    sealed_answer = models.TextField(blank=True)  # Only the same request can decrypt it.

    def __str__(self) -> str:
        return self.key
