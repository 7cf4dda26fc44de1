"""The schema of release 0.1.0."""

from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import migrations, models
from django.utils import timezone
from django_countries.fields import CountryField

from submissions.models.teams.team import new_token


def _id() -> "models.BigAutoField[int, int]":
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def _create_indexes_now(apps: Any, editor: Any) -> None:
    """Django leaves indexes and foreign keys to the migration's end, and names them after the table as it is then."""
    if editor.connection.vendor == "postgresql":
        while editor.deferred_sql:
            editor.execute(editor.deferred_sql.pop(0), None)


def _create_cache_table(apps: Any, editor: Any) -> None:
    call_command("createcachetable", "sign_in_limits", database=editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    initial = True
    # A database that 0.1.0 made records these names, and so counts as having this migration.
    replaces = [
        ("submissions", "0001_initial"),
        ("submissions", "0002_organizing"),
        ("submissions", "0003_fill_organizing"),
        ("submissions", "0004_finish_organizing"),
        ("submissions", "0005_statistics"),
        ("submissions", "0006_tokens"),
        ("submissions", "0007_languages"),
        ("submissions", "0008_deployment"),
        ("submissions", "0009_stamps"),
    ]

    dependencies = [migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.CreateModel(
            name="Bakeoff",
            fields=[
                ("id", _id()),
                ("slug", models.SlugField(unique=True)),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("tracks", models.JSONField()),
                ("quotas", models.JSONField(default=dict)),
                ("registration_opens", models.DateTimeField()),
                ("training_release", models.DateTimeField()),
                ("test_release", models.DateTimeField()),
                ("deadline", models.DateTimeField()),
                ("scores_release", models.DateTimeField()),
                ("results_public", models.DateTimeField()),
                ("truth_release", models.DateTimeField(null=True)),
                (
                    "organizers",
                    models.ManyToManyField(related_name="organized_bakeoffs", to=settings.AUTH_USER_MODEL),
                ),
                ("anonymous", models.BooleanField(default=False)),
                ("anonymous_until", models.DateTimeField(null=True)),
                ("approve_by_hand", models.BooleanField(default=False)),
                ("is_published", models.BooleanField(default=False)),
                ("rules", models.TextField(blank=True)),
                ("zones", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ["-deadline", "slug"],
            },
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                ("id", _id()),
                ("task", models.SlugField(db_index=False)),
                ("slug", models.SlugField(db_index=False)),
                ("title", models.CharField(max_length=200)),
                ("licence", models.TextField(blank=True)),
                ("withhold_development", models.BooleanField(default=False)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="corpora", to="submissions.bakeoff"
                    ),
                ),
                ("data_link", models.URLField(blank=True, max_length=500)),
                ("guidelines", models.TextField(blank=True)),
                ("link_has_test", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("bakeoff", "task", "slug"), name="corpus_address")
                ],
            },
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                ("id", _id()),
                (
                    "split",
                    models.CharField(
                        choices=[("development", "Development"), ("test", "Test")], max_length=20
                    ),
                ),
                ("is_current", models.BooleanField(default=False)),
                ("fingerprint", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("language", models.CharField(blank=True, max_length=35)),
                ("encoding", models.CharField(blank=True, max_length=35)),
                ("options", models.JSONField(default=dict)),
                ("scorer_version", models.PositiveIntegerField()),
                ("signature", models.TextField()),
                ("columns", models.JSONField()),
                ("unit", models.CharField(max_length=20)),
                ("units", models.PositiveIntegerField()),
                ("statistics", models.JSONField(default=list)),
                ("warnings", models.JSONField(default=list)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="editions", to="submissions.corpus"
                    ),
                ),
                ("effective_units", models.FloatField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("corpus", "split", "fingerprint"), name="edition_content"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_current", True)),
                        fields=("corpus", "split"),
                        name="one_current_edition",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", _id()),
                ("name", models.CharField(max_length=80)),
                ("name_key", models.TextField()),
                ("affiliation", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="teams", to="submissions.bakeoff"
                    ),
                ),
                (
                    "approval",
                    models.CharField(
                        choices=[
                            ("pending", "Awaiting approval"),
                            ("approved", "Approved"),
                            ("declined", "Declined"),
                        ],
                        default="approved",
                        max_length=20,
                    ),
                ),
                ("country", CountryField(blank=True, max_length=2)),
                ("decline_reason", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("extended_to", models.DateTimeField(null=True)),
                ("invitation", models.CharField(default=new_token, max_length=64)),
                ("number", models.PositiveIntegerField()),
                ("paper_url", models.URLField(blank=True, max_length=500)),
                ("reminded_of", models.DateTimeField(null=True)),
                ("scores_mailed", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("bakeoff", "name_key"), name="team_name"),
                    models.UniqueConstraint(fields=("bakeoff", "number"), name="team_number"),
                ],
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", _id()),
                ("track", models.SlugField(db_index=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("primary_label", models.CharField(blank=True, max_length=8)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="entries", to="submissions.corpus"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="entries", to="submissions.team"
                    ),
                ),
                ("extra_attempts", models.JSONField(default=dict)),
                ("has_left", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["corpus_id", "track"],
                "constraints": [
                    models.UniqueConstraint(fields=("team", "corpus", "track"), name="one_entry")
                ],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", _id()),
                ("file_name", models.CharField(max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                (
                    "round",
                    models.CharField(
                        choices=[("practice", "Practice"), ("evaluation", "Evaluation"), ("post", "Post")],
                        max_length=20,
                    ),
                ),
                ("label", models.CharField(max_length=8)),
                ("received_at", models.DateTimeField()),
                ("declaration", models.TextField(blank=True)),
                ("notices", models.JSONField(default=list)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("received", "Received"),
                            ("scoring", "Scoring"),
                            ("scored", "Scored"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="received",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_token", models.UUIDField(null=True)),
                ("due_at", models.DateTimeField()),
                ("error", models.TextField(blank=True)),
                (
                    "entry",
                    models.ForeignKey(on_delete=models.PROTECT, related_name="runs", to="submissions.entry"),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("is_automatic", models.BooleanField(default=False)),
                ("is_disqualified", models.BooleanField(default=False)),
                ("is_extra", models.BooleanField(default=False)),
                ("is_track_fixed", models.BooleanField(default=False)),
                ("turn_at", models.DateTimeField(null=True)),
                ("scoring_seconds", models.FloatField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["entry", "round", "label"], name="submissions_entry_i_ae576d_idx")
                ],
            },
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", _id()),
                (
                    "reference",
                    models.CharField(
                        blank=True, choices=[("baseline", "Baseline"), ("topline", "Topline")], max_length=20
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("value", models.FloatField(null=True)),
                ("metrics", models.JSONField()),
                ("intervals", models.JSONField()),
                ("notices", models.JSONField()),
                ("tally", models.BinaryField()),
                ("replicates", models.BinaryField()),
                ("fingerprints", models.BinaryField()),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="scores", to="submissions.edition"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True, on_delete=models.CASCADE, related_name="scores", to="submissions.run"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["edition", "-value"], name="best_scores")],
                "constraints": [
                    models.UniqueConstraint(fields=("run", "edition"), name="one_score_a_run"),
                    models.UniqueConstraint(
                        condition=models.Q(("run", None)),
                        fields=("edition", "reference"),
                        name="one_score_a_reference",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Agreement",
            fields=[
                ("id", _id()),
                ("licence", models.TextField(blank=True)),
                ("accepted_at", models.DateTimeField(null=True)),
                ("earlier_use", models.TextField(blank=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="agreements", to="submissions.corpus"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="agreements", to="submissions.team"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("team", "corpus"), name="one_agreement")],
            },
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                ("id", _id()),
                ("title", models.CharField(max_length=300)),
                ("body", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_mailed", models.BooleanField(default=False)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="announcements", to="submissions.bakeoff"
                    ),
                ),
                (
                    "corrects",
                    models.ForeignKey(
                        null=True,
                        on_delete=models.CASCADE,
                        related_name="corrections",
                        to="submissions.corpus",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Copy",
            fields=[
                ("id", _id()),
                ("file_name", models.CharField(max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("truth", "Truth"),
                            ("training", "Training"),
                            ("documents", "Documents"),
                            ("source", "Source"),
                            ("input", "Input"),
                            ("sample", "Sample"),
                        ],
                        max_length=20,
                    ),
                ),
                ("number", models.PositiveSmallIntegerField(default=1)),
                ("is_local", models.BooleanField(default=False)),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="copies", to="submissions.edition"
                    ),
                ),
            ],
            options={
                "ordering": ["number", "is_local"],
            },
        ),
        migrations.CreateModel(
            name="EditionFile",
            fields=[
                ("id", _id()),
                ("file_name", models.CharField(max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("truth", "Truth"),
                            ("training", "Training"),
                            ("documents", "Documents"),
                            ("source", "Source"),
                            ("input", "Input"),
                            ("sample", "Sample"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="files", to="submissions.edition"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", _id()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("received", "Received"),
                            ("scoring", "Scoring"),
                            ("scored", "Scored"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="received",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_token", models.UUIDField(null=True)),
                ("due_at", models.DateTimeField()),
                ("error", models.TextField(blank=True)),
                (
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
                ("arguments", models.JSONField(default=dict)),
                ("step", models.CharField(blank=True, max_length=300)),
                ("steps_done", models.PositiveIntegerField(default=0)),
                ("steps", models.PositiveIntegerField(default=0)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        null=True, on_delete=models.CASCADE, related_name="jobs", to="submissions.bakeoff"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("result", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="ExtraRow",
            fields=[
                ("id", _id()),
                ("mapping", models.JSONField()),
                ("reason", models.TextField()),
                (
                    "run",
                    models.OneToOneField(on_delete=models.CASCADE, related_name="+", to="submissions.run"),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to="submissions.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExtraScore",
            fields=[
                ("id", _id()),
                ("metrics", models.JSONField()),
                ("intervals", models.JSONField()),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="extra_scores", to="submissions.edition"
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="scores", to="submissions.extrarow"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("row", "edition"), name="one_score_an_extra_row")
                ],
            },
        ),
        migrations.CreateModel(
            name="Fetch",
            fields=[
                ("id", _id()),
                ("key", models.CharField(max_length=50)),
                ("sha256", models.CharField(max_length=64)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="fetches", to="submissions.corpus"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="fetches", to="submissions.team"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("team", "corpus", "key"), name="latest_fetch")
                ],
            },
        ),
        migrations.CreateModel(
            name="GuidelinesFile",
            fields=[
                ("id", _id()),
                ("file_name", models.CharField(max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=models.CASCADE, related_name="guidelines_file", to="submissions.corpus"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                ("id", _id()),
                ("at", models.DateTimeField()),
                ("actor", models.CharField(max_length=254)),
                ("text", models.TextField()),
                (
                    "admission",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("approval", "The organizers approved this team after the deadline."),
                            (
                                "activation",
                                "The organizers activated the uploader's account after the deadline.",
                            ),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "bakeoff",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="log", to="submissions.bakeoff"),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="log", to="submissions.team"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                ("id", _id()),
                ("recipient", models.EmailField(max_length=254)),
                ("subject", models.TextField()),
                ("body", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("due_at", models.DateTimeField(default=timezone.now)),
                ("sent_at", models.DateTimeField(db_index=True, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="mails", to="submissions.bakeoff"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", _id()),
                (
                    "bakeoff",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="submissions.bakeoff"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="memberships", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="memberships", to="submissions.team"
                    ),
                ),
                ("is_contact", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("bakeoff", "user"), name="one_team_a_bakeoff"),
                    models.UniqueConstraint(
                        condition=models.Q(("is_contact", True)), fields=("team",), name="one_contact"
                    ),
                ],
                "ordering": ["-is_contact", "id"],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", _id()),
                ("text", models.TextField()),
                (
                    "run",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="notes", to="submissions.run"),
                ),
                ("translations", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="OrganizerInvitation",
            fields=[
                ("id", _id()),
                ("email", models.EmailField(max_length=254)),
                ("token", models.CharField(default=new_token, max_length=64)),
                ("expires_at", models.DateTimeField()),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="invitations", to="submissions.bakeoff"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", _id()),
                ("slug", models.SlugField(allow_unicode=True, db_index=False)),
                ("title", models.CharField(max_length=60)),
                ("body", models.TextField()),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="pages", to="submissions.bakeoff"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("bakeoff", "slug"), name="page_address")],
            },
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                ("id", _id()),
                ("language", models.CharField(max_length=35)),
                ("is_chosen", models.BooleanField(default=False)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=models.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", _id()),
                ("language", models.CharField(blank=True, max_length=35)),
                ("encoding", models.CharField(blank=True, max_length=35)),
                ("options", models.JSONField(default=dict)),
                ("misfits", models.JSONField(default=list)),
                (
                    "corpus",
                    models.OneToOneField(on_delete=models.CASCADE, related_name="+", to="submissions.corpus"),
                ),
                ("editions", models.ManyToManyField(related_name="+", to="submissions.edition")),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to="submissions.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RevisionFile",
            fields=[
                ("id", _id()),
                ("file_name", models.CharField(max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.PositiveBigIntegerField()),
                (
                    "split",
                    models.CharField(
                        choices=[("development", "Development"), ("test", "Test")], max_length=20
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("truth", "Truth"),
                            ("training", "Training"),
                            ("documents", "Documents"),
                            ("source", "Source"),
                            ("input", "Input"),
                            ("sample", "Sample"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="files", to="submissions.revision"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SignUp",
            fields=[
                ("id", _id()),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="sign_ups", to="submissions.bakeoff"
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=models.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SpecialQuota",
            fields=[
                ("id", _id()),
                ("track", models.SlugField(blank=True, db_index=False)),
                (
                    "round",
                    models.CharField(
                        choices=[("practice", "Practice"), ("evaluation", "Evaluation"), ("post", "Post")],
                        max_length=20,
                    ),
                ),
                ("daily", models.PositiveIntegerField(null=True)),
                ("total", models.PositiveIntegerField(null=True)),
                (
                    "bakeoff",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="special_quotas", to="submissions.bakeoff"
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        null=True, on_delete=models.CASCADE, related_name="+", to="submissions.corpus"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Stamp",
            fields=[
                ("id", _id()),
                ("scope", models.CharField(db_index=True, max_length=50)),
                ("token", models.CharField(max_length=36)),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", _id()),
                ("name", models.CharField(max_length=80)),
                ("sha256", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", _id()),
                (
                    "round",
                    models.CharField(
                        choices=[("practice", "Practice"), ("evaluation", "Evaluation"), ("post", "Post")],
                        max_length=20,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="uploads", to="submissions.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadPart",
            fields=[
                ("id", _id()),
                ("file_name", models.CharField(max_length=200)),
                ("message", models.TextField(blank=True)),
                ("data", models.BinaryField(default=b"")),
                ("waiting_bytes", models.PositiveIntegerField(default=0)),
                ("label", models.CharField(blank=True, max_length=8)),
                ("declaration", models.TextField(blank=True)),
                (
                    "entry",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to="submissions.entry"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True, on_delete=models.CASCADE, related_name="+", to="submissions.run"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="parts", to="submissions.upload"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="FreeCheck",
            fields=[
                ("id", _id()),
                ("at", models.DateTimeField()),
                (
                    "team",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="uses", to="submissions.team"),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("check", "Check"), ("upload", "Upload")], default="check", max_length=10
                    ),
                ),
            ],
        ),
        # In a PostgreSQL database that 0.1.0 made, the keys, sequence and index of Use are named after FreeCheck.
        migrations.RunPython(_create_indexes_now, migrations.RunPython.noop),
        migrations.RenameModel("FreeCheck", "Use"),
        migrations.RunPython(_create_cache_table, migrations.RunPython.noop),
    ]
