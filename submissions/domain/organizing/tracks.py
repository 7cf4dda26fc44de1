"""Changing the tracks of a bakeoff or of its corpora, without stranding an entry or a quota."""

from collections.abc import Mapping

from scoring import Refusal
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Entry

SpecialTracks = Mapping[
    str, list[str]
]  # By the corpus's name. An empty list stands for the bakeoff's tracks.


def special_tracks(bakeoff: Bakeoff) -> dict[str, list[str]]:
    return {str(corpus): corpus.special_tracks for corpus in bakeoff.corpora.all()}


def require_kept(bakeoff: Bakeoff, general: list[str], changed: SpecialTracks) -> None:
    """A track cannot be removed while it has a quota, or an entry that was not given up with no runs."""
    special = special_tracks(bakeoff) | dict(changed)
    entries = Entry.objects.filter(corpus__bakeoff=bakeoff).exclude(has_left=True, runs=None)
    for task, slug, track in entries.values_list("corpus__task", "corpus__slug", "track").distinct():
        name = f"{task}/{slug}"
        if track not in (special[name] or general):
            holder = name if special[name] or name in changed else "the bakeoff"
            raise Refusal(f"Teams have entered the {track} track, so {holder} must still list it.")

    anywhere = set(general).union(*special.values())
    for quota in bakeoff.special_quotas.exclude(track="").select_related("corpus"):
        remaining = (special[str(quota.corpus)] or general) if quota.corpus else anywhere
        if quota.track not in remaining:
            raise Refusal(f"The {quota.track} track has a quota of its own. Remove that first, under Quotas.")


def carry_quotas_to_renamed(organizer: Viewer, general: list[str]) -> list[str]:
    """When one of the bakeoff's tracks goes and one comes, that is a change of name. Returns what was done."""
    bakeoff = organizer.bakeoff
    removed = [track for track in bakeoff.tracks if track not in general]
    added = [track for track in general if track not in bakeoff.tracks]
    if len(removed) != 1 or len(added) != 1:
        return []
    special = special_tracks(bakeoff)
    if any(track in tracks for track in (*removed, *added) for tracks in special.values()):
        return []  # The name lives on in a corpus, or was another track's.
    if not bakeoff.special_quotas.filter(track=removed[0]).update(track=added[0]):
        return []
    text = f"The quotas of the {removed[0]} track now hold for the {added[0]} track."
    audit_log.record(organizer, text)
    return [text]
