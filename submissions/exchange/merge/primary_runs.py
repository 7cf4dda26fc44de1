"""The primary runs that a manifest names. A choice made on the site stands."""

from collections.abc import Iterator

from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import registration
from submissions.exchange.manifest import Manifest, RunSection
from submissions.exchange.merge.conflicts import describe
from submissions.exchange.merge.history import History, entry_key
from submissions.exchange.merge.listed_runs import Listing
from submissions.models import Bakeoff, Counts, Entry, Run


def named_in(manifest: Manifest, bakeoff: Bakeoff) -> set[RunSection]:
    """Where the primary run counts, an entry's first, unless another says that it is primary."""
    sections: dict[tuple[str, ...], RunSection] = {}
    for section in manifest.runs:
        key = (*section.entry_key, section.round)
        is_first = bakeoff.round(section.round).counts == Counts.PRIMARY and key not in sections
        if section.primary or is_first:
            sections[key] = section
    return set(sections.values())


def conflicts(listings: list[Listing], history: History) -> Iterator[str]:
    for listing in listings:
        entry = listing.entry
        label = listing.section.id
        round = listing.section.round
        if entry is None or not _is_new_choice(listing.section, entry, history):
            continue
        is_standing = entry.runs.live().filter(round=round, label=label, is_disqualified=False).exists()
        chosen = entry.primary_labels.get(round, "")
        if chosen != history.primary_runs.get(entry_key(entry, round), ""):
            yield describe(f"{entry}: the primary run", chosen, label)
        elif listing.run and not is_standing:
            yield f"{entry}: run {label} no longer counts there on the site, and the manifest makes it primary."


def store(actor: Viewer, listing: Listing, run: Run, history: History) -> None:
    """For a listing that is `named_in` the manifest, once its run is admitted."""
    section = listing.section
    entry = listing.entry if listing.run else run.entry
    if entry is None:
        return
    is_first_choice = listing.run is None and section.round not in entry.primary_labels
    if is_first_choice or _is_new_choice(section, entry, history):
        registration.set_primary_label(entry, section.round, section.id)
        if not is_first_choice:
            audit_log.record(actor, f"Made the {run} primary by a manifest.", team=entry.team)
    if entry.primary_labels.get(section.round) == section.id:
        history.primary_runs[entry_key(entry, section.round)] = section.id


def _is_new_choice(section: RunSection, entry: Entry, history: History) -> bool:
    """Whether the manifest says `primary` of a run that neither the site nor the last load had as primary."""
    return section.primary and section.id not in (
        entry.primary_labels.get(section.round),
        history.primary_runs.get(entry_key(entry, section.round)),
    )
