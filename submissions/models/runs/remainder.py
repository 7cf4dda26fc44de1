from django.db import models

from submissions.models.background.work import Work


class Remainder(Work):
    """What an organizer's own scorer has still to do for a run that is scored.

    That is an interval, and before it, under the final part of a live share, the score itself. It is deleted
    when it is done, so one that has failed stands for a final score that the run will not get.
    """

    run = models.ForeignKey("Run", models.CASCADE, related_name="remainders")
    edition = models.ForeignKey("Edition", models.CASCADE, related_name="+")
    lacks_score = models.BooleanField(default=False)
    has_crashed = models.BooleanField(default=False)  # The scorer failed, and not the site.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "edition"], name="one_remainder_a_score")]

    def __str__(self) -> str:
        return f"remainder of the {self.run}"
