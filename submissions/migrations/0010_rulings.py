"""What it takes to undo rulings and corrections, and to keep a manifest from undoing anything."""

from typing import Any

from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

UPLOAD_NOTE = "Uploaded by the organizers on "
MISFIT_NOTE = "It does not fit the corrected data, so it no longer counts and uses no attempt."


def mark_runs(apps: Any, schema_editor: Any) -> None:
    """Until here, only a run's notes said these things."""
    runs = apps.get_model("submissions", "Run").objects
    runs.filter(uploaded_by=None).update(is_by_organizers=True)
    runs.filter(notes__text__startswith=UPLOAD_NOTE).update(is_by_organizers=True)
    runs.filter(notes__text=MISFIT_NOTE, state="failed").update(is_misfit=True)


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0001_squashed_0009_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField("bakeoff", "loaded_values", models.JSONField(null=True)),
        migrations.AddField("edition", "replaced_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "organizerinvitation",
            "invited_by",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"),
        ),
        migrations.AddField("run", "home_label", models.CharField(blank=True, max_length=8)),
        migrations.AddField("run", "home_track", models.SlugField(blank=True, db_index=False)),
        migrations.AddField("run", "is_by_organizers", models.BooleanField(default=False)),
        migrations.AddField("run", "is_misfit", models.BooleanField(default=False)),
        migrations.AddField("run", "is_void", models.BooleanField(default=False)),
        migrations.AlterField("upload", "created_at", models.DateTimeField(default=timezone.now)),
        migrations.AddField(
            "uploadpart",
            "held_entry",
            models.ForeignKey("submissions.entry", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.RunPython(mark_runs, migrations.RunPython.noop),
    ]
