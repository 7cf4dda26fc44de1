"""An overall ranking of teams across several corpora."""

from django.db import models


class Combine(models.TextChoices):
    MEAN = "mean", "The mean of its scores"
    MEAN_RANK = "mean_rank", "The mean of its ranks"


class Missing(models.TextChoices):
    UNRANKED = "unranked", "Is listed, and not ranked"
    WORST = "worst", "Counts as the worst team there"


class Board(models.Model):
    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="boards")
    slug = models.SlugField(db_index=False)
    title = models.CharField(max_length=200)
    combine = models.CharField(max_length=20, choices=Combine, default=Combine.MEAN)
    missing = models.CharField(max_length=20, choices=Missing, default=Missing.UNRANKED)
    parallel = models.BooleanField(default=False)  # Its corpora are translations, unit by unit.

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["bakeoff", "slug"], name="board_address")]

    def __str__(self) -> str:
        return self.title


class BoardCorpus(models.Model):
    """A corpus on a board. The order of the ids is that of the table's columns."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="parts")
    corpus = models.ForeignKey("Corpus", models.CASCADE, related_name="+")
    weight = models.FloatField(default=1)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["board", "corpus"], name="corpus_once_on_a_board")]

    def __str__(self) -> str:
        return f"{self.corpus} on {self.board}"
