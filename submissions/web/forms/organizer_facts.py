"""What organizers' actions rely on. Each is refused if another organizer has changed that since."""

from submissions.domain.corrections import proposals
from submissions.domain.datasets.sources import Slot
from submissions.domain.rules import schedule
from submissions.domain.rules.quotas import Quota
from submissions.domain.rules.visibility import Viewer
from submissions.models import (
    Announcement,
    Corpus,
    Entry,
    ExtraRow,
    GuidelinesFile,
    OrganizerInvitation,
    Page,
    Run,
    SpecialQuota,
    Split,
    StoredFile,
    Team,
)
from submissions.web.forms.stale import Fact


def approval(team: Team) -> Fact:
    state = team.get_approval_display()
    return Fact(("approval", team.pk, team.approval), f"The state of {team} is now “{state}”.")


def exclusion(team: Team) -> Fact:
    note = team.exclusion_note
    news = f"{team} is now left out of the ranking: “{note}”." if note else f"{team} is now ranked."
    return Fact(("exclusion", team.pk, note), news)


def invitation(invited: OrganizerInvitation) -> Fact:
    return Fact(
        ("invitation", invited.pk), f"{invited.email} has been invited, and a new link would end that one."
    )


def special_quota(special: SpecialQuota) -> Fact:
    quota = Quota(special.daily, special.total)
    return Fact(("quota", special.pk, quota), f"The quota for “{special}” is now: {quota}.")


def text(record: Page | Announcement) -> Fact:
    kind = record._meta.verbose_name
    return Fact(("text", record.title, record.body), f"The {kind} was edited.")


def guidelines_file(corpus: Corpus) -> Fact:
    file = GuidelinesFile.objects.filter(corpus=corpus).first()
    news = f"The guidelines file is now {file}." if file else "The guidelines file was removed."
    return Fact(("guidelines", file and file.sha256), news)


def extra_files(corpus: Corpus) -> Fact:
    files = list(corpus.extra_files.all())
    names = ", ".join(file.file_name for file in files) or "none"
    return Fact(
        ("extra files", [file.pk for file in files]), f"The extra files have changed. They are now: {names}."
    )


def data_files(slot: Slot, files: list[StoredFile]) -> Fact:
    split, role = slot
    names = ", ".join(file.file_name for file in files) or "none"
    hashes = [file.sha256 for file in files]
    return Fact(
        ("files", split, role, hashes),
        f"Someone else has changed the {split} {role} file. It is now: {names}.",
    )


def corpus_data(corpus: Corpus) -> Fact:
    pending = proposals.pending(corpus)
    editions = [edition.pk for split in Split if (edition := corpus.edition(split))]
    return Fact(
        ("data", pending and pending.pk, editions), "Other data was proposed or applied for the corpus."
    )


def whole_corpus(corpus: Corpus, description: dict[str, object]) -> list[Fact]:
    described = Fact(("corpus", sorted(description.items())), "The corpus's description was edited.")
    return [described, guidelines_file(corpus), extra_files(corpus), corpus_data(corpus)]


def others_work(organizer: Viewer) -> Fact:
    """Every change to a bakeoff is in its log."""
    latest = organizer.bakeoff.log.exclude(actor=organizer.account.email).first()
    news = f"The latest change is by {latest.actor}: {latest}" if latest else ""
    return Fact(("log", latest and latest.pk), news)


def extra_row(row: ExtraRow | None) -> Fact:
    news = f"The run's extra row now has {row}." if row else "The run's extra row was removed."
    return Fact(("extra row", row and (row.mapping, row.reason)), news)


def extension(team: Team) -> Fact:
    deadlines = {round.name: schedule.team_deadline(team, round) for round in team.bakeoff.rounds}
    news = [
        f"The team's {name} deadline is now {schedule.format_time(at)}."
        for name, at in deadlines.items()
        if at
    ]
    return Fact(("extension", sorted(team.extensions.items())), " ".join(news))


def extra_attempts(entries: list[Entry]) -> Fact:
    granted = [(entry.pk, sorted(entry.extra_attempts.items())) for entry in entries if entry.extra_attempts]
    return Fact(("attempts", granted), "The team's extra attempts were changed, as its log shows.")


def rulings(run: Run) -> Fact:
    """Each ruling leaves a public note."""
    latest = run.notes.last()
    return Fact(("rulings", latest and latest.pk), f"The run has a new note: “{latest}”.")
