"""Finding lost and damaged files, and telling the administrators."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from submissions.domain.mail import outbox
from submissions.domain.storage import custody, references, repair
from submissions.models import Copy, Custody, EditionFile, Job, Run, StoredFile, stored_file
from submissions.models.stored_file import Damaged

MOST_IN_MAIL = 20
ADVICE = (
    "Runs that need such a file wait and use no attempt, and its downloads are refused. To repair it, "
    "send the same file again by any form, or run `bakeoff-site files --repair-from PATH` with the file, "
    "a folder or a backup."
)


@dataclass(frozen=True)
class DamagedFile:
    sha256: str
    uses: list[str]

    def __str__(self) -> str:
        return f"{self.sha256}: {'; '.join(self.uses)}"


def check(hashes: Iterable[str]) -> set[str]:
    """Read these files, and return those that are lost or damaged."""
    damaged = set()
    for sha256 in hashes:
        try:
            stored_file.open_checked(sha256).close()
        except Damaged:
            damaged.add(sha256)
    return damaged


def find_lost() -> None:
    """Without reading the others."""
    check(references.required() - custody.stored_hashes())


def known() -> set[str]:
    return references.required_among(stored_file.noted_as_damaged())


def described(hashes: Iterable[str]) -> list[DamagedFile]:
    return [DamagedFile(sha256, list(map(_use, references.records(sha256)))) for sha256 in sorted(hashes)]


def review() -> None:
    """Drop the notes on files that are whole again, remake what can be remade, and report the rest once."""
    reported = custody.current().reported_damage
    damaged = still_damaged()
    if damaged == set(reported):
        return
    repair.remake(damaged)
    remaining = still_damaged()
    with transaction.atomic():
        # Of two schedulers, only one finds the row as it was.
        as_it_was = Custody.objects.filter(reported_damage=reported)
        if as_it_was.update(reported_damage=sorted(remaining)) and (new := damaged - set(reported)):
            _mail(new, remade=new - remaining)


def still_damaged() -> set[str]:
    """The operator may have copied a file back, or its record may be gone."""
    noted = stored_file.noted_as_damaged()
    damaged = {sha256 for sha256 in references.required_among(noted) if not stored_file.is_intact(sha256)}
    for sha256 in noted - damaged:
        stored_file.forget_damage(sha256)
    return damaged


def _mail(hashes: set[str], remade: set[str]) -> None:
    lines = [
        f"{file} (The site has made it again.)" if file.sha256 in remade else str(file)
        for file in described(sorted(hashes)[:MOST_IN_MAIL])
    ]
    paragraphs = [
        f"Stored files that were found lost or damaged: {len(hashes):,}. Check the disk or the bucket.",
        "\n".join(lines),
        ADVICE,
        f"{settings.SITE_URL}/people/#files\n",
    ]
    administrators = User.objects.filter(is_superuser=True, is_active=True).exclude(email="")
    addresses = list(administrators.values_list("email", flat=True))
    outbox.enqueue(addresses, "Stored files are lost or damaged", "\n\n".join(paragraphs))


def _use(record: StoredFile | Job) -> str:
    if isinstance(record, Job):
        return f"the zip of the job “{record}”"
    if isinstance(record, Run):
        return f"{record.file_name}, the {record} in {record.entry.corpus.bakeoff.slug}"
    if isinstance(record, (EditionFile, Copy)):
        corpus = record.edition.corpus
        kind = "download" if isinstance(record, Copy) else "file"
        return f"{record.file_name}, the {record.role} {kind} of {corpus} in {corpus.bakeoff.slug}"
    return f"{record.file_name} ({record._meta.verbose_name})"
