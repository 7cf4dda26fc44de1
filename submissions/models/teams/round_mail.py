from django.db import models

from submissions.models.bakeoffs.round import LONGEST_SLUG


class RoundMail(models.Model):
    """What a team has been mailed about a round."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="round_mails")
    round = models.CharField(max_length=LONGEST_SLUG)
    reminded_of = models.DateTimeField(null=True)  # The deadline that its last reminder named.
    scores_mailed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "round"], name="one_mail_record_a_round")]

    def __str__(self) -> str:
        return f"mail to {self.team} about the {self.round} round"
