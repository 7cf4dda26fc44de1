"""Brings the site into line with a manifest. Each step can be repeated, so a second load finishes a first."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from scoring import Checker, File, Refusal
from scoring.refusal import naming
from submissions.domain import editions, intake, prepared, queue, registration, schedule
from submissions.domain.prepared import Sources
from submissions.exchange import manifest as manifests
from submissions.exchange.manifest import CorpusSection, Manifest, RunSection
from submissions.models import Bakeoff, Corpus, Edition, Entry, Role, Round, Run, Split, State
from submissions.models.stored_file import digest

Read = Callable[[str], File]
Place = tuple[str, str, Split]  # Task, corpus and split.


@dataclass(frozen=True)
class Loaded:
    bakeoff: Bakeoff
    new_editions: int
    new_runs: int
    run_ids: list[int]


def load(path: Path) -> Loaded:
    """Store a manifest's bakeoff and admit its runs. All files are checked before anything is stored."""
    path = path / "bakeoff.toml" if path.is_dir() else path
    manifest = manifests.parse(File.read(path))

    def read(name: str) -> File:
        return File.read(path.parent / name, name)

    plans = _plan_editions(manifest, read)
    for section in manifest.runs:
        _checker(plans, section).check(read(section.file))

    bakeoff = _store_bakeoff(manifest)
    corpora = {(section.task, section.slug): _store_corpus(bakeoff, section) for section in manifest.corpora}
    drafts = {place: plan for place, plan in plans.items() if isinstance(plan, editions.Draft)}
    for (task, slug, split), draft in drafts.items():
        editions.publish(corpora[task, slug], split, draft)

    run_ids, new_runs = [], 0
    primaries = _primary_labels(manifest)
    for section in manifest.runs:
        team = registration.imported_team(bakeoff, section.team)
        entry = registration.enter(team, corpora[section.task, section.corpus], section.track)
        with naming(section.file):
            run, is_new = _admit_once(entry, section, read(section.file))
        if label := primaries.get(section.entry_key):
            _set_primary(entry, label)
        run_ids.append(run.pk)
        new_runs += is_new
    return Loaded(bakeoff, len(drafts), new_runs, run_ids)


def score_here(run_ids: list[int]) -> None:
    """Score the runs in this process, with or without workers. The lease's token keeps each to one score."""
    # Leases are taken over, since the holder may be an earlier load that was interrupted.
    while unfinished := list(Run.objects.unfinished().filter(pk__in=run_ids).values_list("pk", flat=True)):
        for run_id in unfinished:
            queue.score(run_id, take_over=True)


def _plan_editions(manifest: Manifest, read: Read) -> dict[Place, Edition | editions.Draft]:
    """For each split, the current edition if it is unchanged, and otherwise the draft of a new one."""
    wanted: dict[Place, Sources] = {}
    for section in manifest.corpora:
        for split, names in _file_names(section).items():
            own = [(role, read(name)) for role, name in names if name]
            sources = Sources(section.task, section.language, section.encoding, section.options, own)
            wanted[section.task, section.slug, split] = sources
    _refuse_released_truth(wanted)

    current = Edition.objects.filter(corpus__bakeoff__slug=manifest.slug, is_current=True)
    plans: dict[Place, Edition | editions.Draft] = {}
    for (task, slug, split), sources in wanted.items():
        with naming(f"corpus {task}/{slug}"):
            same = current.filter(corpus__slug=slug, split=split, fingerprint=editions.fingerprint(sources))
            plans[task, slug, split] = same.first() or editions.draft(sources)
    return plans


def _file_names(section: CorpusSection) -> dict[Split, list[tuple[Role, str | None]]]:
    def names(truths: list[str], source: str | None) -> list[tuple[Role, str | None]]:
        return [
            *((Role.TRUTH, name) for name in truths),
            (Role.TRAINING, section.training),
            (Role.SOURCE, source),
        ]

    splits = {Split.TEST: [*names(section.truth, section.input), (Role.DOCUMENTS, section.documents)]}
    if section.development:
        splits[Split.DEVELOPMENT] = names(section.development, section.development_input)
    return splits


def _refuse_released_truth(wanted: dict[Place, Sources]) -> None:
    files = [(split, role, file) for (*_, split), sources in wanted.items() for role, file in sources.files]
    hidden = {file.data for split, role, file in files if (split, role) == (Split.TEST, Role.TRUTH)}
    for split, role, file in files:
        if (split, role) != (Split.TEST, Role.TRUTH) and file.data in hidden:
            raise Refusal(f"{file.name} is a test truth, so it cannot also be a file that teams get.")


def _checker(plans: dict[Place, Edition | editions.Draft], section: RunSection) -> Checker:
    plan = plans.get((section.task, section.corpus, section.round.data_split))
    if plan is None:
        raise Refusal(f"{section.file} is a practice run, but its corpus has no development data.")
    return plan.scorer.checker if isinstance(plan, editions.Draft) else prepared.checker(plan)


def _store_bakeoff(manifest: Manifest) -> Bakeoff:
    in_use = Entry.objects.filter(corpus__bakeoff__slug=manifest.slug).exclude(track__in=manifest.tracks)
    if entry := in_use.first():
        raise Refusal(f"Teams have entered the {entry.track} track, so the manifest must still list it.")
    fields = manifest.model_dump(mode="json", include={"title", "description", "tracks", "quotas"})
    return Bakeoff.objects.update_or_create(slug=manifest.slug, defaults=fields | dict(manifest.schedule))[0]


def _store_corpus(bakeoff: Bakeoff, section: CorpusSection) -> Corpus:
    fields = section.model_dump(include={"title", "licence", "withhold_development"})
    return bakeoff.corpora.update_or_create(task=section.task, slug=section.slug, defaults=fields)[0]


def _primary_labels(manifest: Manifest) -> dict[tuple[str, ...], str]:
    """An entry's first evaluation run is primary, unless another says that it is."""
    labels: dict[tuple[str, ...], str] = {}
    for section in manifest.runs:
        if section.round == Round.EVALUATION and (section.primary or section.entry_key not in labels):
            labels[section.entry_key] = section.id
    return labels


def _set_primary(entry: Entry, label: str) -> None:
    # A team with members may have chosen for itself since.
    if not (entry.primary_label and entry.team.memberships.exists()):
        Entry.objects.filter(pk=entry.pk).update(primary_label=label)


@transaction.atomic
def _admit_once(entry: Entry, section: RunSection, file: File) -> tuple[Run, bool]:
    entry = intake.lock(entry)
    imported = (
        entry.runs.filter(round=section.round, label=section.id, uploaded_by=None).order_by("pk").last()
    )
    if imported and imported.sha256 == digest(file):
        queue.start_over(entry.runs.filter(pk=imported.pk, state=State.FAILED))
        return imported, False
    received_at = section.received or _on_time(entry.corpus.bakeoff, section.round)
    return intake.admit(
        entry, section.round, section.id, file, received_at=received_at, declaration=section.declaration
    ), True


def _on_time(bakeoff: Bakeoff, round: Round) -> datetime:
    """The moment nearest to now at which a round is open."""
    opens, closes = schedule.window(bakeoff, round)
    now = timezone.now()
    return max(opens, min(now, closes or now))
