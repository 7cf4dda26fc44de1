"""What organizers add to a run, in public."""

from django.db import models
from django.utils.translation import get_language, gettext


class Note(models.Model):
    run = models.ForeignKey("Run", models.CASCADE, related_name="notes")
    text = models.TextField()  # In English.
    # By language. Only the site's wording is translated, and not what the organizers typed.
    translations = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text

    @property
    def shown(self) -> str:
        return str(self.translations.get(get_language(), self.text))


class ExtraRow(models.Model):
    """A run as it scores when some types are read as others. It is shown beside the run, and never ranked."""

    run = models.OneToOneField("Run", models.CASCADE, related_name="+")
    mapping = models.JSONField()
    reason = models.TextField()
    job = models.ForeignKey("Job", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        pairs = sorted(self.mapping.items())
        return ", ".join(gettext("%(old)s read as %(new)s") % {"old": old, "new": new} for old, new in pairs)


class ExtraScore(models.Model):
    row = models.ForeignKey(ExtraRow, models.CASCADE, related_name="scores")
    edition = models.ForeignKey("Edition", models.CASCADE, related_name="extra_scores")
    metrics = models.JSONField()
    intervals = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "edition"], name="one_score_an_extra_row")]

    def __str__(self) -> str:
        return f"score with {self.row}"
