import django.db.models.deletion
import django_countries.fields
from django.conf import settings
from django.db import migrations, models

import submissions.models.teams.team


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Agreement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("licence", models.TextField(blank=True)),
                ("accepted_at", models.DateTimeField(null=True)),
                ("earlier_use", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                ("body", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_mailed", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Copy",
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
            ],
            options={
                "ordering": ["number", "is_local"],
            },
        ),
        migrations.CreateModel(
            name="ExtraRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mapping", models.JSONField()),
                ("reason", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="ExtraScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("metrics", models.JSONField()),
                ("intervals", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Fetch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=50)),
                ("sha256", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="FreeCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="GuidelinesFile",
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                            ("map", "Scoring an extra row"),
                        ],
                        max_length=20,
                    ),
                ),
                ("arguments", models.JSONField(default=dict)),
                ("step", models.CharField(blank=True, max_length=300)),
                ("steps_done", models.PositiveIntegerField(default=0)),
                ("steps", models.PositiveIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="OrganizerInvitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.EmailField(max_length=254)),
                ("token", models.CharField(default=submissions.models.teams.team.new_token, max_length=64)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, db_index=False)),
                ("title", models.CharField(max_length=60)),
                ("body", models.TextField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(blank=True, max_length=35)),
                ("encoding", models.CharField(blank=True, max_length=35)),
                ("options", models.JSONField(default=dict)),
                ("misfits", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="RevisionFile",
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
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SignUp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SpecialQuota",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "round",
                    models.CharField(
                        choices=[("practice", "Practice"), ("evaluation", "Evaluation"), ("post", "Post")],
                        max_length=20,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="UploadPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file_name", models.CharField(max_length=200)),
                ("message", models.TextField(blank=True)),
                ("data", models.BinaryField(default=b"")),
                ("waiting_bytes", models.PositiveIntegerField(default=0)),
                ("label", models.CharField(blank=True, max_length=8)),
                ("declaration", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AlterModelOptions(
            name="membership",
            options={"ordering": ["-is_contact", "id"]},
        ),
        migrations.AlterModelOptions(
            name="team",
            options={"ordering": ["number"]},
        ),
        migrations.AddField(
            model_name="bakeoff",
            name="anonymous",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="bakeoff",
            name="anonymous_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="bakeoff",
            name="approve_by_hand",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="bakeoff",
            name="is_published",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="bakeoff",
            name="rules",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="bakeoff",
            name="zones",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="corpus",
            name="data_link",
            field=models.URLField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="corpus",
            name="guidelines",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="corpus",
            name="link_has_test",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="extra_attempts",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="entry",
            name="has_left",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="mail",
            name="bakeoff",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="mails",
                to="submissions.bakeoff",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="is_contact",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="is_automatic",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="is_disqualified",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="is_extra",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="is_track_fixed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="team",
            name="approval",
            field=models.CharField(
                choices=[
                    ("pending", "Awaiting approval"),
                    ("approved", "Approved"),
                    ("declined", "Declined"),
                ],
                default="approved",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="team",
            name="country",
            field=django_countries.fields.CountryField(blank=True, max_length=2),
        ),
        migrations.AddField(
            model_name="team",
            name="decline_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="team",
            name="description",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="team",
            name="extended_to",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="team",
            name="invitation",
            field=models.CharField(default=submissions.models.teams.team.new_token, max_length=64),
        ),
        migrations.AddField(
            model_name="team",
            name="number",
            field=models.PositiveIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="team",
            name="paper_url",
            field=models.URLField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="team",
            name="reminded_of",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="team",
            name="scores_mailed",
            field=models.BooleanField(default=False),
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
                ],
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_contact", True)), fields=("team",), name="one_contact"
            ),
        ),
        migrations.AddField(
            model_name="agreement",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="agreements",
                to="submissions.corpus",
            ),
        ),
        migrations.AddField(
            model_name="agreement",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="agreements", to="submissions.team"
            ),
        ),
        migrations.AddField(
            model_name="announcement",
            name="bakeoff",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="announcements",
                to="submissions.bakeoff",
            ),
        ),
        migrations.AddField(
            model_name="announcement",
            name="corrects",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="corrections",
                to="submissions.corpus",
            ),
        ),
        migrations.AddField(
            model_name="copy",
            name="edition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="copies", to="submissions.edition"
            ),
        ),
        migrations.AddField(
            model_name="extrarow",
            name="run",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="submissions.run"
            ),
        ),
        migrations.AddField(
            model_name="extrascore",
            name="edition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="extra_scores",
                to="submissions.edition",
            ),
        ),
        migrations.AddField(
            model_name="extrascore",
            name="row",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="scores", to="submissions.extrarow"
            ),
        ),
        migrations.AddField(
            model_name="fetch",
            name="corpus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="fetches", to="submissions.corpus"
            ),
        ),
        migrations.AddField(
            model_name="fetch",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="fetches", to="submissions.team"
            ),
        ),
        migrations.AddField(
            model_name="freecheck",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="free_checks", to="submissions.team"
            ),
        ),
        migrations.AddField(
            model_name="guidelinesfile",
            name="corpus",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="guidelines_file",
                to="submissions.corpus",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="bakeoff",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="submissions.bakeoff",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="extrarow",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="submissions.job",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="bakeoff",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="log", to="submissions.bakeoff"
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="person",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="team",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="log",
                to="submissions.team",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="submissions.run"
            ),
        ),
        migrations.AddField(
            model_name="organizerinvitation",
            name="bakeoff",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="invitations",
                to="submissions.bakeoff",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="bakeoff",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="submissions.bakeoff"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="corpus",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="submissions.corpus"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="editions",
            field=models.ManyToManyField(related_name="+", to="submissions.edition"),
        ),
        migrations.AddField(
            model_name="revision",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="submissions.job",
            ),
        ),
        migrations.AddField(
            model_name="revisionfile",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="files", to="submissions.revision"
            ),
        ),
        migrations.AddField(
            model_name="signup",
            name="bakeoff",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="sign_ups", to="submissions.bakeoff"
            ),
        ),
        migrations.AddField(
            model_name="signup",
            name="user",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="specialquota",
            name="bakeoff",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="special_quotas",
                to="submissions.bakeoff",
            ),
        ),
        migrations.AddField(
            model_name="specialquota",
            name="corpus",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="submissions.corpus",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="submissions.team"
            ),
        ),
        migrations.AddField(
            model_name="uploadpart",
            name="entry",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="submissions.entry",
            ),
        ),
        migrations.AddField(
            model_name="uploadpart",
            name="run",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="submissions.run"
            ),
        ),
        migrations.AddField(
            model_name="uploadpart",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="submissions.upload"
            ),
        ),
        migrations.AddConstraint(
            model_name="agreement",
            constraint=models.UniqueConstraint(fields=("team", "corpus"), name="one_agreement"),
        ),
        migrations.AddConstraint(
            model_name="extrascore",
            constraint=models.UniqueConstraint(fields=("row", "edition"), name="one_score_an_extra_row"),
        ),
        migrations.AddConstraint(
            model_name="fetch",
            constraint=models.UniqueConstraint(fields=("team", "corpus", "key"), name="latest_fetch"),
        ),
        migrations.AddConstraint(
            model_name="page",
            constraint=models.UniqueConstraint(fields=("bakeoff", "slug"), name="page_address"),
        ),
    ]
