import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0018_extra_files_and_tracks"),
    ]

    operations = [
        migrations.CreateModel(
            name="UnplacedFile",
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
                ("task", models.SlugField(db_index=False)),
                ("path", models.CharField(max_length=500)),
                ("pattern", models.CharField(max_length=500)),
                ("slug", models.SlugField(blank=True, db_index=False)),
                ("purpose", models.CharField(blank=True, max_length=30)),
                ("is_settled", models.BooleanField(default=False)),
                ("obstacle", models.TextField(blank=True)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unplaced_files",
                        to="submissions.bakeoff",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
