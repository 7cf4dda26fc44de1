from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import submissions.models.bakeoffs.bakeoff

ROUNDS: list[dict[str, Any]] = [
    {
        "slug": "practice",
        "title": "Practice",
        "data": "development",
        "opens": "training_release",
        "counts": "best",
    },
    {
        "slug": "evaluation",
        "title": "Evaluation",
        "is_official": True,
        "opens": "test_release",
        "closes": "deadline",
        "scores": "scores_release",
        "table": "results_public",
    },
    {"slug": "post", "title": "Post", "opens": "results_public", "counts": "best"},
]
QUOTAS = {"practice": {"daily": 20}, "evaluation": {"total": 3}, "post": {"daily": 2, "total": 20}}


def make_rows(apps: Any, schema_editor: Any) -> None:
    """Every bakeoff had these three rounds, and only the evaluation had extensions, chosen runs and mail."""
    for bakeoff in apps.get_model("submissions", "Bakeoff").objects.all():
        bakeoff.live_seed = submissions.models.bakeoffs.bakeoff.new_seed()
        bakeoff.save(update_fields=["live_seed"])
        for keys in ROUNDS:
            bakeoff.round_rows.create(**keys, **(QUOTAS | bakeoff.quotas)[keys["slug"]])
    for team in apps.get_model("submissions", "Team").objects.all():
        team.round_mails.create(
            round="evaluation", reminded_of=team.reminded_of, scores_mailed=team.scores_mailed
        )
        if team.extended_to:
            team.extensions = {"evaluation": team.extended_to.isoformat()}
            team.save(update_fields=["extensions"])
    for entry in apps.get_model("submissions", "Entry").objects.exclude(primary_label=""):
        entry.primary_labels = {"evaluation": entry.primary_label}
        entry.save(update_fields=["primary_labels"])
    # PostgreSQL alters no table whose deferred checks are pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0022_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="bakeoff",
            name="live_seed",
            field=models.CharField(default=submissions.models.bakeoffs.bakeoff.new_seed, max_length=64),
        ),
        migrations.AddField(
            model_name="edition",
            name="part",
            field=models.CharField(blank=True, choices=[("live", "Live"), ("final", "Final")], max_length=20),
        ),
        migrations.AddField(
            model_name="edition",
            name="share",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="edition",
            name="whole",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="submissions.edition",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="primary_labels",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="team",
            name="extensions",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="copy",
            name="role",
            field=models.CharField(
                choices=[
                    ("truth", "Truth"),
                    ("training", "Training"),
                    ("documents", "Documents"),
                    ("source", "Source"),
                    ("input", "Input"),
                    ("sample", "Sample"),
                    ("keys", "Keys"),
                    ("choice", "Choice"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="editionfile",
            name="role",
            field=models.CharField(
                choices=[
                    ("truth", "Truth"),
                    ("training", "Training"),
                    ("documents", "Documents"),
                    ("source", "Source"),
                    ("input", "Input"),
                    ("sample", "Sample"),
                    ("keys", "Keys"),
                    ("choice", "Choice"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="revisionfile",
            name="role",
            field=models.CharField(
                choices=[
                    ("truth", "Truth"),
                    ("training", "Training"),
                    ("documents", "Documents"),
                    ("source", "Source"),
                    ("input", "Input"),
                    ("sample", "Sample"),
                    ("keys", "Keys"),
                    ("choice", "Choice"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="round",
            field=models.CharField(max_length=20),
        ),
        migrations.AlterField(
            model_name="specialquota",
            name="round",
            field=models.CharField(max_length=20),
        ),
        migrations.AlterField(
            model_name="upload",
            name="round",
            field=models.CharField(max_length=20),
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(db_index=False, max_length=20)),
                ("title", models.CharField(max_length=60)),
                ("corpora", models.JSONField(default=list)),
                (
                    "data",
                    models.CharField(
                        choices=[("development", "Development"), ("test", "Test")],
                        default="test",
                        max_length=20,
                    ),
                ),
                ("is_official", models.BooleanField(default=False)),
                ("opens", models.CharField(max_length=40)),
                ("closes", models.CharField(default="never", max_length=40)),
                ("scores", models.CharField(default="at_once", max_length=40)),
                ("table", models.CharField(default="at_once", max_length=40)),
                ("zones", models.JSONField(default=dict)),
                (
                    "counts",
                    models.CharField(
                        choices=[
                            ("primary", "The one that it chooses, or else its latest"),
                            ("best", "Its best"),
                            ("latest", "Its latest"),
                        ],
                        default="primary",
                        max_length=20,
                    ),
                ),
                ("daily", models.PositiveIntegerField(null=True)),
                ("total", models.PositiveIntegerField(null=True)),
                ("live_share", models.FloatField(null=True)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="round_rows",
                        to="submissions.bakeoff",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("bakeoff", "slug"), name="round_address")],
            },
        ),
        migrations.CreateModel(
            name="RoundMail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.CharField(max_length=20)),
                ("reminded_of", models.DateTimeField(null=True)),
                ("scores_mailed", models.BooleanField(default=False)),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="round_mails",
                        to="submissions.team",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("team", "round"), name="one_mail_record_a_round")
                ],
            },
        ),
        migrations.RunPython(make_rows),
        migrations.RemoveField(
            model_name="bakeoff",
            name="quotas",
        ),
        migrations.RemoveField(
            model_name="entry",
            name="primary_label",
        ),
        migrations.RemoveField(
            model_name="team",
            name="extended_to",
        ),
        migrations.RemoveField(
            model_name="team",
            name="reminded_of",
        ),
        migrations.RemoveField(
            model_name="team",
            name="scores_mailed",
        ),
    ]
