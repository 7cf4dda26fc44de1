"""Gives existing rows what the new tables and fields expect."""

from typing import Any

from django.core.files.storage import default_storage
from django.db import migrations
from django.utils import timezone

from scoring import File
from submissions.domain.datasets import encodings
from submissions.models.stored_file import store
from submissions.models.teams.team import new_token

DATES = [
    "registration_opens",
    "training_release",
    "test_release",
    "deadline",
    "scores_release",
    "results_public",
]


def fill(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("submissions", model).objects

    rows("Bakeoff").update(is_published=True, zones=dict.fromkeys(DATES, "UTC"))
    for bakeoff in rows("Bakeoff").all():
        for number, team in enumerate(bakeoff.teams.order_by("pk"), 1):
            team.number, team.invitation = number, new_token()
            team.save()
            if founder := team.memberships.order_by("pk").first():
                founder.is_contact = True
                founder.save()

    rows("Team").filter(bakeoff__scores_release__lt=timezone.now()).update(scores_mailed=True)

    for entry in rows("Entry").exclude(licence_accepted_at=None):
        accepted = {"licence": entry.corpus.licence, "accepted_at": entry.licence_accepted_at}
        rows("Agreement").get_or_create(team=entry.team, corpus=entry.corpus, defaults=accepted)

    rows("EditionFile").filter(role="local-input").delete()
    for edition in rows("Edition").all():
        files = []
        for file in edition.files.order_by("pk"):
            with default_storage.open(file.sha256) as stream:
                files.append((file.role, File(file.file_name, stream.read())))
        for fields, file in encodings.make_copies(files, edition.encoding)[0]:
            edition.copies.create(**fields, **store(file))


class Migration(migrations.Migration):
    dependencies = [("submissions", "0002_organizing")]
    operations = [migrations.RunPython(fill)]
