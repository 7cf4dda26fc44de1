from django.db import models


class Asked(models.TextChoices):
    REGISTRATION = "registration", "At registration, once of each team"
    ENTRY = "entry", "For each corpus and track that a team enters"
    RUN = "run", "With each run"


class Question(models.Model):
    """Something that the organizers ask of each team, entry or run."""

    class Kind(models.TextChoices):
        TEXT = "text", "Text"
        CHOICE = "choice", "A choice"
        YES_NO = "yes_no", "Yes or no"
        LINK = "link", "A link"
        FILE = "file", "A file"

    class Visibility(models.TextChoices):
        PRIVATE = "private", "Private: only the team and the organizers"
        WITH_RESULTS = "with_results", "Shown with the results"
        AS_COLUMN = "as_column", "Shown with the results, and as a column of the tables"

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="questions")
    key = models.SlugField(db_index=False)  # Programs, sheets and addresses name it by this.
    text = models.CharField(max_length=200)
    hint = models.TextField(blank=True)
    asked = models.CharField(max_length=20, choices=Asked)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.TEXT)
    choices = models.JSONField(default=list)
    required = models.BooleanField(default=False)
    visibility = models.CharField(max_length=20, choices=Visibility, default=Visibility.PRIVATE)
    heading = models.CharField(max_length=40, blank=True)  # Of its column, in place of its text.
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["bakeoff", "key"], name="question_key")]

    def __str__(self) -> str:
        return self.text

    @property
    def is_public(self) -> bool:
        return self.visibility != self.Visibility.PRIVATE

    @property
    def label(self) -> str:
        return self.heading or self.text

    @property
    def options(self) -> list[str]:
        """The answers that it allows. It is empty if teams answer in their own words."""
        return ["yes", "no"] if self.kind == self.Kind.YES_NO else list(self.choices)
