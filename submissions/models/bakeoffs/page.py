"""What organizers write for everyone to read, in Markdown."""

from django.db import models
from django.urls import reverse
from django.utils import translation


class Page(models.Model):
    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="pages")
    slug = models.SlugField(db_index=False, allow_unicode=True)
    title = models.CharField(max_length=60)
    body = models.TextField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["bakeoff", "slug"], name="page_address")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.bakeoff.slug, self.slug])


class Announcement(models.Model):
    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="announcements")
    title = models.CharField(max_length=300)
    body = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    is_mailed = models.BooleanField(default=False)
    corrects = models.ForeignKey("Corpus", models.CASCADE, null=True, related_name="corrections")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def shown_title(self) -> str:
        """A correction's title is in the reader's language, unless the organizers have rewritten it."""
        if self.corrects is None:
            return self.title
        with translation.override("en"):
            is_rewritten = self.title != self.corrects.correction_title
        return self.title if is_rewritten else self.corrects.correction_title
