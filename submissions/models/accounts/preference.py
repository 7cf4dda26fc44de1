from django.conf import settings
from django.db import models


class Preference(models.Model):
    """The language of a person's mail. An account without one gets English."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    language = models.CharField(max_length=35)
    is_chosen = models.BooleanField(
        default=False
    )  # Pages follow it too. Otherwise it is the browser's at sign-up.

    def __str__(self) -> str:
        return self.language
