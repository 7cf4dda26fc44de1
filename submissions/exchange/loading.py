"""Brings a bakeoff into line with a manifest, or refuses and changes nothing. The steps are in `merge`."""

from dataclasses import dataclass
from pathlib import Path

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from scoring import File, Refusal
from scoring.programs import code
from scoring.refusal import naming
from submissions.domain.background.jobs import Progress
from submissions.domain.organizing import timetable
from submissions.domain.rules import round_conflicts, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import scoring_queue
from submissions.domain.runs.programs import remainders
from submissions.domain.storage import repair
from submissions.exchange import manifest as manifests
from submissions.exchange.boards import merging as boards
from submissions.exchange.manifest import Manifest, Read, RunSection
from submissions.exchange.merge import conflicts, corpus_data, listed_runs, primary_runs, settings, values
from submissions.exchange.merge.history import History
from submissions.exchange.merge.listed_runs import Listing
from submissions.exchange.merge.values import Values
from submissions.exchange.questions import merging as questions
from submissions.exchange.rounds import planning
from submissions.models import Bakeoff, Corpus, Entry, Round, Split


@dataclass(frozen=True)
class Prepared:
    """A manifest whose files have all been tried."""

    manifest: Manifest
    read: Read
    given: Values
    plans: dict[str, corpus_data.Plan]  # By the corpus's name.


@dataclass(frozen=True)
class Loaded:
    bakeoff: Bakeoff
    new_editions: int
    new_runs: int
    run_ids: list[int]


@dataclass(frozen=True)
class _Found:
    """What a load finds on the site."""

    site: Values
    history: History
    listings: list[Listing]


def load(path: Path) -> Loaded:
    """For the server's operator. A new bakeoff is published at once."""
    path = path / manifests.NAME if path.is_dir() else path
    manifest = manifests.parse(File.read(path))

    def read(name: str) -> File:
        if name in manifest.folder_names() and (path.parent / name).is_dir():
            return File(f"{name.rstrip('/')}.zip", code.read(path.parent / name).data)
        return File.read(path.parent / name, name)

    return load_manifest(manifest, read)


def load_manifest(manifest: Manifest, read: Read) -> Loaded:
    prepared = prepare(manifest, read, Bakeoff.objects.filter(slug=manifest.slug).first(), Progress())
    with transaction.atomic():
        return store(operator(ensure_bakeoff(manifest, is_published=True)), prepared, Progress())


def operator(bakeoff: Bakeoff) -> Viewer:
    return Viewer(bakeoff, AnonymousUser(), timezone.now())


def ensure_bakeoff(manifest: Manifest, is_published: bool) -> Bakeoff:
    essentials = {"title": manifest.title, "tracks": manifest.tracks, "is_published": is_published}
    defaults = essentials | dict(manifest.schedule)
    bakeoff, is_new = Bakeoff.objects.get_or_create(slug=manifest.slug, defaults=defaults)
    if is_new:
        planning.create_rounds(manifest, bakeoff)
    return bakeoff


def prepare(manifest: Manifest, read: Read, bakeoff: Bakeoff | None, progress: Progress) -> Prepared:
    """Do the slow work, and refuse what can be refused early. Nothing that anyone sees is changed."""
    with naming(manifests.NAME):
        planning.require_known_names(manifest, bakeoff)
        rounds = planning.rounds_for(manifest, bakeoff)
        if bakeoff:
            rounds = timetable.planned(bakeoff, manifest.schedule.given(schedule.MILESTONES), rounds)
        manifest = planning.with_rounds_of_runs(manifest, rounds)
    given = values.in_manifest(manifest, read)
    if bakeoff:
        for name in manifest.file_names():
            repair.from_files([read(name)])
        repair.remake_for(bakeoff)
        found = _require_no_conflict(operator(bakeoff), manifest, read, given)
        site = found.site
        new_runs = [listing.section for listing in found.listings if listing.run is None]
    else:
        manifest.require_fit(manifest.tracks, manifest.anonymous)
        if cause := next(round_conflicts.causes(rounds), None):
            raise Refusal(cause)
        site = {}
        new_runs = manifest.runs
    progress.expect(len(manifest.corpora) + len(new_runs) + len(manifest.runs))
    plans = corpus_data.plan_all(bakeoff, manifest, read, given, site, progress)
    for section in new_runs:
        progress.begin(f"Checking {section.file}")
        [round] = [round for round in rounds if round.slug == section.round]
        _check_run(section, round, plans[section.corpus_name], read)
    for name, plan in plans.items():
        progress.begin(f"Storing {name}")
        corpus_data.prepare(plan)
    return Prepared(manifest, read, given, plans)


def prepare_planned(manifest: Manifest, read: Read, plans: dict[str, corpus_data.Plan]) -> Prepared:
    """For an archive or a bundle, which plan their own corpora. The manifest lists no runs."""
    manifest.require_fit(manifest.tracks, manifest.anonymous)
    for plan in plans.values():
        corpus_data.prepare(plan)
    return Prepared(manifest, read, values.in_manifest(manifest, read), plans)


def store(actor: Viewer, prepared: Prepared, progress: Progress) -> Loaded:
    """Call it in a transaction, unless the bakeoff is a draft: there each run has its own, and a retry goes on."""
    manifest = prepared.manifest
    with transaction.atomic():
        actor = Viewer(_lock(actor.bakeoff), actor.user, timezone.now())
        found = _require_no_conflict(actor, manifest, prepared.read, prepared.given)
        settings.store(actor, manifest)
        corpora = {
            section.name: corpus_data.store(actor, section, prepared.plans[section.name], prepared.read)
            for section in manifest.corpora
        }
        settings.store_special_quotas(actor, manifest, corpora)
        boards.store(actor, manifest.boards, corpora)
        questions.store(actor, manifest.questions)
        found.history.add_load(prepared.given, before=found.site, after=values.on_site(actor.bakeoff))
        found.history.save(actor.bakeoff)

    run_ids = []
    primaries = primary_runs.named_in(manifest, actor.bakeoff)
    for listing in found.listings:
        section = listing.section
        progress.begin(f"Admitting {section.file}")
        with naming(section.file), transaction.atomic():
            file = prepared.read(section.file)
            run = listed_runs.admit_once(actor, listing, corpora[section.corpus_name], file, found.history)
            if section in primaries:
                primary_runs.store(actor, listing, run, found.history)
        run_ids.append(run.pk)
    found.history.save(actor.bakeoff)

    new_editions = sum(len(plan.drafts) for plan in prepared.plans.values())
    new_runs = sum(listing.run is None for listing in found.listings)
    return Loaded(actor.bakeoff, new_editions, new_runs, run_ids)


def score_here(run_ids: list[int]) -> None:
    """Score the runs in this process, with or without workers. A run's lease ensures that it gets one score."""
    # Leases are taken over, since the holder may be an earlier load that was interrupted.
    while unfinished := scoring_queue.scorable_here(run_ids):
        for run_id in unfinished:
            scoring_queue.score(run_id, take_over=True)
    remainders.finish_here(run_ids)


def _require_no_conflict(actor: Viewer, manifest: Manifest, read: Read, given: Values) -> _Found:
    bakeoff = actor.bakeoff
    site = values.on_site(bakeoff)
    history = History.of(bakeoff, site)
    listings = listed_runs.find_all(bakeoff, manifest, read, history)
    conflicts.refuse(
        [
            *conflicts.in_values(given, site, history),
            *conflicts.in_dropped_rounds(manifest, site, history),
            *conflicts.with_proposals(bakeoff, manifest, given, site),
            *listed_runs.conflicts(listings),
            *primary_runs.conflicts(listings, history),
        ]
    )
    settings.check(actor, manifest)
    return _Found(site, history, listings)


def _check_run(section: RunSection, round: Round, plan: corpus_data.Plan, read: Read) -> None:
    checker = plan.checker(Split(round.data))
    if checker is None:
        raise Refusal(
            f"{section.file} is for the {round.name} round, but its corpus has no development data."
        )
    checker.check(read(section.file))


def _lock(bakeoff: Bakeoff) -> Bakeoff:
    """Lock all that a load compares until the transaction ends, and return the bakeoff as it is now."""
    locked = Bakeoff.objects.select_for_update(no_key=True).get(pk=bakeoff.pk)
    entries = Entry.objects.filter(corpus__in=Corpus.objects.filter(bakeoff=locked))
    for rows in (
        locked.corpora,
        locked.pages,
        locked.boards,
        locked.special_quotas,
        entries,
        locked.questions,
    ):
        list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    return locked
