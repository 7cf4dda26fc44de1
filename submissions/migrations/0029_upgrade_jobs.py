from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0028_stored_files"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Importing a bakeoff"),
                    ("prepare", "Preparing data"),
                    ("apply", "Applying data"),
                    ("tell", "Telling teams of a correction"),
                    ("map", "Scoring an extra row"),
                    ("inspect", "Inspecting the runs"),
                    ("export", "Writing the export"),
                    ("upgrade", "Rescoring"),
                ],
                max_length=20,
            ),
        ),
    ]
