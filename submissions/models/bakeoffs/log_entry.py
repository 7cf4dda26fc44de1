from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy


class Admission(models.TextChoices):
    """The organizers' actions that let someone take part. If one comes after the deadline, later runs say so."""

    APPROVAL = "approval", gettext_lazy("The organizers approved this team after the deadline.")
    ACTIVATION = (
        "activation",
        gettext_lazy("The organizers activated the uploader's account after the deadline."),
    )


class LogEntry(models.Model):
    """An organizer's action, or a team's acceptance or declaration.

    An entry never changes, except that an email address in it can be replaced.
    """

    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, related_name="log")
    at = models.DateTimeField()
    actor = models.CharField(max_length=254)  # As text, so that it outlives the account.
    text = models.TextField()
    team = models.ForeignKey("Team", models.SET_NULL, null=True, related_name="log")
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    admission = models.CharField(max_length=20, choices=Admission, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text
