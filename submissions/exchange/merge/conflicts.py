"""Where loading a manifest would undo what was done on the site."""

import json
from collections.abc import Iterator
from typing import Any

from scoring import Refusal
from submissions.domain.corrections import proposals
from submissions.exchange.manifest import Manifest
from submissions.exchange.merge import corpus_data, values
from submissions.exchange.merge.history import History
from submissions.exchange.merge.values import Values
from submissions.exchange.rounds import merging as rounds
from submissions.models import Bakeoff

SHOWN_CHARACTERS = 80
LEAD_CHARACTERS = 20  # Of two long texts, this much is shown before their first difference.
ADVICE = (
    "To keep what the site has, give the same in the manifest, or take out what is optional. "
    "To have the manifest's value, set it on the site first. Then load again."
)


def refuse(conflicts: list[str]) -> None:
    if conflicts:
        lines = [f"- {conflict}" for conflict in dict.fromkeys(conflicts)]
        heading = "Nothing was loaded, because the manifest would undo what was done on the site."
        raise Refusal("\n".join([heading, *lines, ADVICE]))


def in_values(given: Values, site: Values, history: History) -> Iterator[str]:
    for key, value in given.items():
        if site.get(key) == value or not history.is_changed_on_site(key, site):
            continue
        if key in site:
            yield describe(key, site[key], value)
        else:
            yield f"{values.part_of(key)}: the site has deleted it, and the manifest lists it."


def in_dropped_rounds(manifest: Manifest, site: Values, history: History) -> Iterator[str]:
    for slug in rounds.dropped(manifest):
        round_part, quota_part = rounds.part_names(slug)
        keys = [key for key in site if values.part_of(key) == round_part]
        keys += [key for key in site if values.part_of(key) == quota_part and key in history.values]
        if any(history.is_changed_on_site(key, site) for key in keys):
            yield f"round {slug}: the site has added or changed it, and the manifest drops it."


def with_proposals(bakeoff: Bakeoff, manifest: Manifest, given: Values, site: Values) -> Iterator[str]:
    """A proposal builds on the data in force, so it and the load would each undo the other."""
    for section in corpus_data.changed_sections(manifest, given, site):
        corpus = corpus_data.find(bakeoff, section)
        if corpus and proposals.pending(corpus):
            yield (
                f"data of {corpus}: a proposal is waiting on the site, and the manifest changes the data too. "
                "Apply or drop the proposal first."
            )


def describe(key: str, on_site: Any, in_manifest: Any) -> str:
    both = [json.dumps(value, ensure_ascii=False) for value in (on_site, in_manifest)]
    is_long = max(map(len, both)) > SHOWN_CHARACTERS
    start = max(0, _first_difference(*both) - LEAD_CHARACTERS) if is_long else 0
    site_text, manifest_text = (_excerpt(text, start) for text in both)
    return f"{key} is {site_text} on the site, and {manifest_text} in the manifest."


def _first_difference(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((position for position, (one, other) in pairs if one != other), 0)


def _excerpt(text: str, start: int) -> str:
    end = start + SHOWN_CHARACTERS
    before = "…" if start else ""
    after = "…" if len(text) > end else ""
    return before + text[start:end] + after
