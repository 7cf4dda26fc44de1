import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0017_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="corpus",
            name="special_tracks",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="ExtraFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file_name", models.CharField(max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extra_files",
                        to="submissions.corpus",
                    ),
                ),
            ],
            options={
                "ordering": ["file_name"],
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "file_name"), name="extra_file_name")
                ],
            },
        ),
    ]
