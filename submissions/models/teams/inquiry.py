from typing import Self

from django.conf import settings
from django.db import models

LONGEST_QUESTION = 2_000
LONGEST_ANSWER = 10_000


class InquiryQuerySet(models.QuerySet["Inquiry"]):
    def waiting(self) -> Self:
        return self.filter(answered_at=None)

    def published(self) -> Self:
        return self.exclude(published_at=None).order_by("-published_at", "-pk")


class Inquiry(models.Model):
    """A team's question to the organizers, and their answer."""

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="inquiries")
    # A public answer outlives the team that asked.
    team = models.ForeignKey("Team", models.SET_NULL, null=True, related_name="inquiries")
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    asked_at = models.DateTimeField()
    text = models.TextField(blank=True)  # Never public. It is emptied when its asker or team is deleted.
    answer = models.TextField(blank=True)  # Markdown.
    answered_at = models.DateTimeField(null=True)  # Of the answer's latest wording.
    public_text = models.TextField(blank=True)  # The question as the organizers have worded it for everyone.
    published_at = models.DateTimeField(null=True)
    corrected_at = models.DateTimeField(null=True)  # Of the latest change while it was public.

    objects = InquiryQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "inquiries"

    def __str__(self) -> str:
        return f"question of {self.team or 'a deleted team'} from {self.asked_at:%Y-%m-%d %H:%M:%S} UTC"
