"""Brings a bakeoff into line with a manifest. Each step can be repeated, so a second load finishes a first."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from scoring import Checker, File, Refusal
from scoring.refusal import naming
from submissions.domain.background.jobs import Progress
from submissions.domain.common import timezones
from submissions.domain.corrections import applying, rescoring
from submissions.domain.datasets import editions, scorers
from submissions.domain.datasets.sources import Sources
from submissions.domain.organizing import configuration, corpora
from submissions.domain.rules import audit_log, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake, scoring_queue
from submissions.domain.teams import registration
from submissions.exchange import manifest as manifests
from submissions.exchange.manifest import CorpusSection, Manifest, RunSection
from submissions.models import Bakeoff, Corpus, Edition, Entry, Round, Run, Split, State, Team
from submissions.models.stored_file import digest

Read = Callable[[str], File]
Plans = dict[tuple[str, str, Split], Edition | editions.Draft]  # By task, corpus and split.

SETTINGS = {"title", "description", "rules", "tracks", "quotas", "approve_by_hand", "anonymous"}
ABOUT_CORPUS = {"title", "licence", "guidelines", "data_link", "link_has_test", "withhold_development"}


@dataclass(frozen=True)
class Loaded:
    bakeoff: Bakeoff
    new_editions: int
    new_runs: int
    run_ids: list[int]


def load(path: Path) -> Loaded:
    """For the server's operator. A new bakeoff is published at once."""
    path = path / manifests.NAME if path.is_dir() else path
    manifest = manifests.parse(File.read(path))

    def read(name: str) -> File:
        return File.read(path.parent / name, name)

    return load_manifest(manifest, read)


def load_manifest(manifest: Manifest, read: Read) -> Loaded:
    plans = check(manifest, read, Bakeoff.objects.filter(slug=manifest.slug).first(), Progress())
    actor = Viewer(ensure_bakeoff(manifest, is_published=True), AnonymousUser(), timezone.now())
    return store(actor, manifest, read, plans, Progress())


def ensure_bakeoff(manifest: Manifest, is_published: bool) -> Bakeoff:
    essentials = {"title": manifest.title, "tracks": manifest.tracks, "is_published": is_published}
    return Bakeoff.objects.get_or_create(slug=manifest.slug, defaults=essentials | dict(manifest.schedule))[0]


def check(manifest: Manifest, read: Read, bakeoff: Bakeoff | None, progress: Progress) -> Plans:
    """Try every file, and store nothing. For each split: the current edition if unchanged, or a new draft."""
    wanted = {
        (section.task, section.slug, split): sources
        for section in manifest.corpora
        for split, sources in _sources(section, read).items()
    }
    listed = {place[:2] for place in wanted}
    replacing = [own for own in Corpus.objects.filter(bakeoff=bakeoff) if (own.task, own.slug) in listed]
    editions.refuse_released_truth(((place[2], own) for place, own in wanted.items()), bakeoff, replacing)
    progress.expect(len(wanted) * editions.DRAFT_STEPS + len(manifest.corpora) + 2 * len(manifest.runs))

    current = Edition.objects.filter(corpus__in=replacing, is_current=True)
    plans: Plans = {}
    for (task, slug, split), sources in wanted.items():
        with naming(f"corpus {task}/{slug}"):
            same = current.filter(corpus__slug=slug, split=split, fingerprint=editions.fingerprint(sources))
            name = f"the {split} data of {task}/{slug}"
            plans[task, slug, split] = same.first() or editions.draft(sources, progress, name)
    for section in manifest.runs:
        progress.begin(f"Checking {section.file}")
        _checker(plans, section).check(read(section.file))
    return plans


def store(actor: Viewer, manifest: Manifest, read: Read, plans: Plans, progress: Progress) -> Loaded:
    _store_bakeoff(actor, manifest)
    stored = {}
    for about in manifest.corpora:
        progress.begin(f"Storing {about.task}/{about.slug}")
        stored[about.task, about.slug] = _store_corpus(actor, about, read, plans)
    for quota in manifest.special_quotas:
        corpus = stored[quota.task, quota.corpus] if quota.task and quota.corpus else None
        limits = {"daily": quota.daily, "total": quota.total}
        actor.bakeoff.special_quotas.update_or_create(
            corpus=corpus, track=quota.track or "", round=quota.round, defaults=limits
        )

    run_ids, new_runs = [], 0
    primaries = _primary_labels(manifest)
    for section in manifest.runs:
        progress.begin(f"Admitting {section.file}")
        team = registration.imported_team(actor.bakeoff, section.team)
        entry = registration.ensure_entry(team, stored[section.task, section.corpus], section.track)
        with naming(section.file):
            run, is_new = _admit_once(actor, entry, section, read(section.file))
        if label := primaries.get(section.entry_key):
            _set_primary(entry, label)
        run_ids.append(run.pk)
        new_runs += is_new
    drafts = sum(isinstance(plan, editions.Draft) for plan in plans.values())
    return Loaded(actor.bakeoff, drafts, new_runs, run_ids)


def score_here(run_ids: list[int]) -> None:
    """Score the runs in this process, with or without workers. The lease's token keeps each to one score."""
    # Leases are taken over, since the holder may be an earlier load that was interrupted.
    while unfinished := list(Run.objects.unfinished().filter(pk__in=run_ids).values_list("pk", flat=True)):
        for run_id in unfinished:
            scoring_queue.score(run_id, take_over=True)


def _sources(section: CorpusSection, read: Read) -> dict[Split, Sources]:
    files = [(slot, read(name)) for slot, name in section.data_files()]
    return Sources.by_split(section.task, section.language, section.encoding, section.options, files)


def _checker(plans: Plans, section: RunSection) -> Checker:
    plan = plans.get((section.task, section.corpus, section.round.data_split))
    if plan is None:
        raise Refusal(f"{section.file} is a practice run, but its corpus has no development data.")
    return plan.scorer.checker if isinstance(plan, editions.Draft) else scorers.checker(plan)


def _store_bakeoff(actor: Viewer, manifest: Manifest) -> None:
    """A key that the manifest leaves out keeps what organizers have set on the site."""
    bakeoff, dates = actor.bakeoff, dict(manifest.schedule)
    fields = manifest.model_dump(mode="json", include=SETTINGS, exclude_unset=True)
    configuration.require_tracks(manifest.slug, fields.get("tracks", bakeoff.tracks))
    named = {
        name: bakeoff.zones[name]
        if name in bakeoff.zones and at == getattr(bakeoff, name)
        else timezones.name_for(at)
        for name, at in dates.items()
        if at
    }
    configuration.change(actor, bakeoff, "the bakeoff by a manifest", fields | dates | {"zones": named})
    for page in manifest.pages:
        bakeoff.pages.update_or_create(slug=page.slug, defaults={"title": page.title, "body": page.body})


def _store_corpus(actor: Viewer, section: CorpusSection, read: Read, plans: Plans) -> Corpus:
    about = section.model_dump(include=ABOUT_CORPUS, exclude_unset=True)
    corpus, _ = actor.bakeoff.corpora.get_or_create(task=section.task, slug=section.slug, defaults=about)
    configuration.change(actor, corpus, f"the corpus {corpus}", about)
    ready = {edition.split: edition for edition in corpus.editions.filter(is_current=True)}
    for split in Split:
        if isinstance(draft := plans.get((section.task, section.slug, split)), editions.Draft):
            ready[split] = rescoring.rescore_all(editions.save(corpus, split, draft))
    note = section.correction if applying.needs_note(actor, corpus) else ""
    applying.put_in_force(actor, corpus, list(ready.values()), note)
    if section.guidelines_file:
        corpora.set_guidelines_file(actor, corpus, read(section.guidelines_file))
    return corpus


def _primary_labels(manifest: Manifest) -> dict[tuple[str, ...], str]:
    """An entry's first evaluation run is primary, unless another says that it is."""
    labels: dict[tuple[str, ...], str] = {}
    for section in manifest.runs:
        if section.round == Round.EVALUATION and (section.primary or section.entry_key not in labels):
            labels[section.entry_key] = section.id
    return labels


def _set_primary(entry: Entry, label: str) -> None:
    # A team that has or had members may have chosen for itself since.
    is_staffed = entry.team.memberships.exists() or entry.runs.exclude(uploaded_by=None).exists()
    if not (entry.primary_label and is_staffed):
        Entry.objects.filter(pk=entry.pk).update(primary_label=label)


@transaction.atomic
def _admit_once(actor: Viewer, entry: Entry, section: RunSection, file: File) -> tuple[Run, bool]:
    entry = registration.lock(entry)
    team, corpus = entry.team, entry.corpus
    imported = Run.objects.filter(
        entry__team=team, entry__corpus=corpus, round=section.round, uploaded_by=None
    )
    same = imported.filter(entry=entry, label=section.id).order_by("pk").last()
    if same and same.sha256 == digest(file):
        scoring_queue.start_over(entry.runs.filter(pk=same.pk, state=State.FAILED))
        return same, False
    if moved := imported.filter(sha256=digest(file), is_track_fixed=True).last():
        return moved, False  # The organizers have put it in another track.
    run = intake.admit(
        entry,
        section.round,
        section.id,
        file,
        received_at=section.received or _on_time(actor.bakeoff, section.round),
        declaration=section.declaration,
        is_automatic=section.automatic,
        in_bulk=True,
    )
    audit_log.record(actor, f"Imported the {run} from a manifest.", team=team)
    return run, True


def _on_time(bakeoff: Bakeoff, round: Round) -> datetime:
    """The moment nearest to now at which a round is open to every team."""
    opens, closes = schedule.window(Team(bakeoff=bakeoff), round)
    now = timezone.now()
    return max(opens, min(now, closes or now))
