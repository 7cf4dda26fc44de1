import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0015_exposures"),
    ]

    operations = [
        migrations.CreateModel(
            name="Board",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(db_index=False)),
                ("title", models.CharField(max_length=200)),
                (
                    "combine",
                    models.CharField(
                        choices=[("mean", "The mean of its scores"), ("mean_rank", "The mean of its ranks")],
                        default="mean",
                        max_length=20,
                    ),
                ),
                (
                    "missing",
                    models.CharField(
                        choices=[
                            ("unranked", "Is listed, and not ranked"),
                            ("worst", "Counts as the worst team there"),
                        ],
                        default="unranked",
                        max_length=20,
                    ),
                ),
                ("parallel", models.BooleanField(default=False)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="boards",
                        to="submissions.bakeoff",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="BoardCorpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("weight", models.FloatField(default=1)),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="submissions.board",
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="submissions.corpus"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="board",
            constraint=models.UniqueConstraint(fields=("bakeoff", "slug"), name="board_address"),
        ),
        migrations.AddConstraint(
            model_name="boardcorpus",
            constraint=models.UniqueConstraint(fields=("board", "corpus"), name="corpus_once_on_a_board"),
        ),
    ]
