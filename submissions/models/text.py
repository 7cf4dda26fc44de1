"""What organizers write for everyone to read, in Markdown."""

from django.db import models
from django.urls import reverse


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
