"""The primary runs that a manifest names. A choice made on the site stands."""

from collections.abc import Iterator

from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.manifest import Manifest, RunSection
from submissions.exchange.merge.conflicts import describe
from submissions.exchange.merge.history import History, entry_key
from submissions.exchange.merge.listed_runs import Listing
from submissions.models import Entry, Round, Run


def named_in(manifest: Manifest) -> set[RunSection]:
    """An entry's first evaluation run, unless another says that it is primary."""
    sections: dict[tuple[str, ...], RunSection] = {}
    for section in manifest.runs:
        if section.round == Round.EVALUATION and (section.primary or section.entry_key not in sections):
            sections[section.entry_key] = section
    return set(sections.values())


def conflicts(listings: list[Listing], history: History) -> Iterator[str]:
    for listing in listings:
        entry = listing.entry
        label = listing.section.id
        if entry is None or not _is_new_choice(listing.section, entry, history):
            continue
        is_standing = (
            entry.runs.live().filter(round=Round.EVALUATION, label=label, is_disqualified=False).exists()
        )
        if entry.primary_label != history.primary_runs.get(entry_key(entry), ""):
            yield describe(f"{entry}: the primary run", entry.primary_label, label)
        elif listing.run and not is_standing:
            yield f"{entry}: run {label} no longer counts there on the site, and the manifest makes it primary."


def store(actor: Viewer, listing: Listing, run: Run, history: History) -> None:
    """For a listing that is `named_in` the manifest, once its run is admitted."""
    section = listing.section
    entry = listing.entry if listing.run else run.entry
    if entry is None:
        return
    is_first_choice = listing.run is None and not entry.primary_label
    if is_first_choice or _is_new_choice(section, entry, history):
        entry.primary_label = section.id
        entry.save(update_fields=["primary_label"])
        if not is_first_choice:
            audit_log.record(actor, f"Made the {run} primary by a manifest.", team=entry.team)
    if entry.primary_label == section.id:
        history.primary_runs[entry_key(entry)] = section.id


def _is_new_choice(section: RunSection, entry: Entry, history: History) -> bool:
    """Whether the manifest says `primary` of a run that neither the site nor the last load had as primary."""
    return section.primary and section.id not in (
        entry.primary_label,
        history.primary_runs.get(entry_key(entry)),
    )
