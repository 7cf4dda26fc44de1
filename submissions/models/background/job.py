from django.conf import settings
from django.db import models

from submissions.models.background.work import Work


class Job(Work):
    """Long work that an organizer has asked for, or that a new release needs."""

    class Kind(models.TextChoices):
        IMPORT = "import", "Importing a bakeoff"
        PREPARE = "prepare", "Preparing data"
        APPLY = "apply", "Applying data"
        TELL = "tell", "Telling teams of a correction"
        MAP = "map", "Scoring an extra row"
        INSPECT = "inspect", "Inspecting the runs"
        EXPORT = "export", "Writing the export"
        UPGRADE = "upgrade", "Rescoring"

    kind = models.CharField(max_length=20, choices=Kind)
    arguments = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    bakeoff = models.ForeignKey("Bakeoff", models.CASCADE, null=True, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    step = models.CharField(max_length=300, blank=True)
    steps_done = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.get_kind_display()
