"""Brings a bakeoff into line with a manifest. Each step can be repeated, so a second load finishes a first."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from scoring import Checker, File, Refusal
from scoring.refusal import naming
from submissions.domain.background.jobs import Progress
from submissions.domain.common import timezones
from submissions.domain.corrections import applying, rescoring
from submissions.domain.datasets import editions, hidden_truth, scorers
from submissions.domain.datasets.sources import Sources
from submissions.domain.organizing import configuration, corpora
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import scoring_queue
from submissions.domain.teams import registration
from submissions.exchange import listed_runs
from submissions.exchange import manifest as manifests
from submissions.exchange.manifest import CorpusSection, Manifest, RunSection
from submissions.models import Bakeoff, Corpus, Edition, Run, Split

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
    defaults = essentials | dict(manifest.schedule)
    bakeoff, _ = Bakeoff.objects.get_or_create(slug=manifest.slug, defaults=defaults)
    return bakeoff


def check(manifest: Manifest, read: Read, bakeoff: Bakeoff | None, progress: Progress) -> Plans:
    """Try every file, and store nothing. A split's plan is its current edition if unchanged, or else a draft."""
    wanted: dict[tuple[str, str, Split], Sources] = {}
    for corpus_section in manifest.corpora:
        for split, sources in _sources(corpus_section, read).items():
            wanted[corpus_section.task, corpus_section.slug, split] = sources
    listed = {(task, slug) for task, slug, _ in wanted}
    existing = Corpus.objects.filter(bakeoff=bakeoff)
    replacing = [corpus for corpus in existing if (corpus.task, corpus.slug) in listed]
    sources_with_splits = [(split, sources) for (_, _, split), sources in wanted.items()]
    hidden_truth.refuse_released_truth(sources_with_splits, bakeoff, replacing)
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
    stored_corpora = {}
    for corpus_section in manifest.corpora:
        task, slug = corpus_section.task, corpus_section.slug
        progress.begin(f"Storing {task}/{slug}")
        stored_corpora[task, slug] = _store_corpus(actor, corpus_section, read, plans)
    for quota in manifest.special_quotas:
        corpus = stored_corpora[quota.task, quota.corpus] if quota.task and quota.corpus else None
        limits = {"daily": quota.daily, "total": quota.total}
        actor.bakeoff.special_quotas.update_or_create(
            corpus=corpus, track=quota.track or "", round=quota.round, defaults=limits
        )

    run_ids = []
    new_runs = 0
    primaries = listed_runs.primary_labels(manifest)
    for section in manifest.runs:
        progress.begin(f"Admitting {section.file}")
        team = registration.imported_team(actor.bakeoff, section.team)
        entry = registration.ensure_entry(team, stored_corpora[section.task, section.corpus], section.track)
        with naming(section.file):
            run, is_new = listed_runs.admit_once(actor, entry, section, read(section.file))
        if label := primaries.get(section.entry_key):
            listed_runs.set_primary(entry, label)
        run_ids.append(run.pk)
        if is_new:
            new_runs += 1
    drafts = sum(isinstance(plan, editions.Draft) for plan in plans.values())
    return Loaded(actor.bakeoff, drafts, new_runs, run_ids)


def score_here(run_ids: list[int]) -> None:
    """Score the runs in this process, with or without workers. A run's lease ensures that it gets one score."""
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
    bakeoff = actor.bakeoff
    dates = dict(manifest.schedule)
    fields = manifest.model_dump(mode="json", include=SETTINGS, exclude_unset=True)
    configuration.require_tracks(manifest.slug, fields.get("tracks", bakeoff.tracks))
    zones = {name: _zone_name(bakeoff, name, date) for name, date in dates.items() if date}
    configuration.change(actor, bakeoff, "the bakeoff by a manifest", fields | dates | {"zones": zones})
    for page in manifest.pages:
        bakeoff.pages.update_or_create(slug=page.slug, defaults={"title": page.title, "body": page.body})


def _zone_name(bakeoff: Bakeoff, milestone: str, date: datetime) -> str:
    """A date that has not moved keeps the time zone in which it was set. A manifest gives only an offset."""
    if milestone in bakeoff.zones and date == getattr(bakeoff, milestone):
        return str(bakeoff.zones[milestone])
    return timezones.name_for(date)


def _store_corpus(actor: Viewer, section: CorpusSection, read: Read, plans: Plans) -> Corpus:
    about = section.model_dump(include=ABOUT_CORPUS, exclude_unset=True)
    corpus, _ = actor.bakeoff.corpora.get_or_create(task=section.task, slug=section.slug, defaults=about)
    configuration.change(actor, corpus, f"the corpus {corpus}", about)
    ready = {edition.split: edition for edition in corpus.editions.filter(is_current=True)}
    for split in Split:
        plan = plans.get((section.task, section.slug, split))
        if isinstance(plan, editions.Draft):
            ready[split] = rescoring.rescore_all(editions.save(corpus, split, plan))
    note = section.correction if applying.needs_note(actor, corpus) else ""
    applying.put_in_force(actor, corpus, list(ready.values()), note)
    if section.guidelines_file:
        corpora.set_guidelines_file(actor, corpus, read(section.guidelines_file))
    return corpus
