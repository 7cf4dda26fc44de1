from django.conf import settings
from django.db import models


class Preference(models.Model):
    """The language of a person's mail. An account without one gets English."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    language = models.CharField(max_length=35)
    # A chosen language applies to pages too. Any other is the one that the browser asked for at sign-up.
    is_chosen = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.language
