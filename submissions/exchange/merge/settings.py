"""Storing a manifest's settings, dates, quotas and pages, by the functions and the rules of the browser."""

from dataclasses import replace
from datetime import datetime

from scoring import Refusal
from submissions.domain.common import timezones
from submissions.domain.datasets import parts
from submissions.domain.organizing import configuration, timetable, tracks
from submissions.domain.rules import audit_log, quotas, schedule, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.manifest import Manifest, SpecialQuota
from submissions.exchange.merge import values
from submissions.exchange.rounds import planning
from submissions.exchange.rounds.merging import LIMITS
from submissions.models import Bakeoff, Corpus


def check(actor: Viewer, manifest: Manifest) -> None:
    bakeoff = actor.bakeoff
    settings = values.fields_of(bakeoff, values.SETTINGS) | manifest.given(values.SETTINGS)
    manifest.require_fit(settings["tracks"], settings["anonymous"], tracks.special_tracks(bakeoff))
    tracks.require_kept(bakeoff, settings["tracks"], manifest.special_tracks())
    timetable.check(actor, _moved_dates(bakeoff, manifest), planning.rounds_for(manifest, bakeoff))
    if manifest.live_seed not in (None, bakeoff.live_seed) and parts.runs_on_parts(bakeoff).exists():
        raise Refusal("The bakeoff has runs in a round with a live share, so its live_seed cannot change.")


def store(actor: Viewer, manifest: Manifest) -> None:
    bakeoff = actor.bakeoff
    # The corpora's tracks come first, since one of them may keep a track that the bakeoff gives up.
    special_tracks = manifest.special_tracks()
    for corpus in bakeoff.corpora.all():
        if (names := special_tracks.get(str(corpus))) is not None:
            configuration.change(actor, corpus, f"the corpus {corpus}", {"special_tracks": names})
    if changed := values.differing(bakeoff, manifest.given(values.SETTINGS)):
        configuration.set_settings(actor, **values.fields_of(bakeoff, values.SETTINGS) | changed)
    _store_timetable(actor, manifest)
    for section in manifest.pages:
        about = section.given(values.ABOUT_PAGE)
        page, _ = bakeoff.pages.get_or_create(slug=section.slug, defaults=about)
        configuration.change(actor, page, f"the page “{page}”", values.differing(page, about))
    bakeoff.refresh_from_db()


def store_special_quotas(actor: Viewer, manifest: Manifest, corpora: dict[str, Corpus]) -> None:
    """A limit that is left out is the one in force for that scope, so wider scopes are stored first."""
    for section in sorted(manifest.special_quotas, key=lambda quota: bool(quota.corpus and quota.track)):
        if limits := section.given(LIMITS):
            _store_special_quota(actor, section, corpora.get(section.corpus_name), limits)


def _moved_dates(bakeoff: Bakeoff, manifest: Manifest) -> dict[str, datetime | None]:
    return values.differing(bakeoff, manifest.schedule.given(schedule.MILESTONES))


def _store_timetable(actor: Viewer, manifest: Manifest) -> None:
    bakeoff = actor.bakeoff
    moved = _moved_dates(bakeoff, manifest)
    dates: dict[str, datetime | None] = {}
    if moved or not bakeoff.zones:
        dates = values.fields_of(bakeoff, schedule.MILESTONES) | manifest.schedule.given(schedule.MILESTONES)
    zones = {name: timezones.name_for(date) for name, date in dates.items() if date}
    # A date that has not moved keeps the time zone in which it was set. A manifest gives only an offset.
    zones |= {name: zone for name, zone in bakeoff.zones.items() if name not in moved}

    has_new_seed = manifest.live_seed not in (None, bakeoff.live_seed)
    if has_new_seed and parts.discard(bakeoff):
        audit_log.record(actor, "Changed the seed of the live share.")
    if manifest.live_seed:
        Bakeoff.objects.filter(pk=bakeoff.pk).update(live_seed=manifest.live_seed, is_seed_given=True)
    rounds = planning.rounds_for(manifest, bakeoff)
    has_other_rounds = list(map(shapes.keys_of, rounds)) != list(map(shapes.keys_of, bakeoff.rounds))
    if dates or has_other_rounds or has_new_seed:
        timetable.change(actor, dates, zones, rounds)


def _store_special_quota(
    actor: Viewer, section: SpecialQuota, corpus: Corpus | None, limits: dict[str, int | None]
) -> None:
    track = section.track or ""
    round = actor.bakeoff.round(section.round)
    stored = actor.bakeoff.special_quotas.filter(corpus=corpus, track=track, round=section.round).first()
    if stored:
        in_force = quotas.Quota(stored.daily, stored.total)
    elif corpus:
        in_force = quotas.quota(corpus, track, round)
    else:
        in_force = quotas.general_quota(round)
    quota = replace(in_force, **limits)
    if stored is None or quota != in_force:
        configuration.set_special_quota(actor, corpus, track, round, quota)
