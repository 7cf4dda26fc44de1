from typing import Any

from django.core.management import call_command
from django.db import migrations, models


def fill(apps: Any, editor: Any) -> None:
    call_command("createcachetable", "sign_in_limits", database=editor.connection.alias, verbosity=0)
    runs = apps.get_model("submissions", "Run").objects
    runs.filter(state__in=["received", "scoring"]).update(turn_at=models.F("received_at"))


class Migration(migrations.Migration):
    dependencies = [("submissions", "0007_languages")]

    operations = [
        migrations.RenameModel("FreeCheck", "Use"),
        migrations.AlterField(
            "use", "team", models.ForeignKey("submissions.team", models.CASCADE, related_name="uses")
        ),
        migrations.AddField(
            "use",
            "kind",
            models.CharField(
                choices=[("check", "Check"), ("upload", "Upload")], default="check", max_length=10
            ),
        ),
        migrations.AddField("run", "turn_at", models.DateTimeField(null=True)),
        migrations.AddField("run", "scoring_seconds", models.FloatField(null=True)),
        migrations.AlterField(
            "job",
            "kind",
            models.CharField(
                choices=[
                    ("import", "Importing a bakeoff"),
                    ("prepare", "Preparing data"),
                    ("apply", "Applying data"),
                    ("tell", "Telling teams of a correction"),
                    ("map", "Scoring an extra row"),
                    ("inspect", "Inspecting the runs"),
                    ("export", "Writing the export"),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
