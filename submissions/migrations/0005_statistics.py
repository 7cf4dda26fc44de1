from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0004_finish_organizing")]
    operations = [
        migrations.AddField(
            "edition", "effective_units", models.FloatField(default=0), preserve_default=False
        ),
        # This stands in until the new scorer version has made each edition's successor.
        migrations.RunSQL("UPDATE submissions_edition SET effective_units = units", migrations.RunSQL.noop),
        migrations.AddField("job", "result", models.JSONField(default=dict)),
        migrations.AlterField(
            "job",
            "kind",
            models.CharField(
                choices=[
                    ("import", "Importing a bakeoff"),
                    ("prepare", "Preparing data"),
                    ("apply", "Applying data"),
                    ("map", "Scoring an extra row"),
                    ("inspect", "Inspecting the runs"),
                ],
                max_length=20,
            ),
        ),
    ]
