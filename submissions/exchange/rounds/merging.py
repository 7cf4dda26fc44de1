"""A manifest's rounds and the site's, under the same keys, so that the two can be compared."""

from collections.abc import Iterable, Iterator
from typing import Any

from submissions.domain.rules import shapes
from submissions.exchange.manifest import Manifest
from submissions.exchange.manifest_types import UNLIMITED
from submissions.exchange.rounds import planning
from submissions.exchange.rounds import section as round_sections
from submissions.exchange.rounds.section import RoundSection

Part = tuple[str, dict[str, Any]]  # What a conflict calls a part of the bakeoff, and its values.

LIMITS = ("daily", "total")


def part_names(slug: str) -> tuple[str, str]:
    """Of a round, and of its quota."""
    return f"round {slug}", f"{slug} quota"


def of_rounds(rounds: Iterable[shapes.Keys]) -> Iterator[Part]:
    """They go through a section, so that a time is written alike on both sides."""
    for keys in rounds:
        yield from _parts(RoundSection.model_validate(round_sections.as_section(keys)))


def in_manifest(manifest: Manifest) -> Iterator[Part]:
    unwanted = dropped(manifest)
    for section in planning.sections(manifest):
        if section.slug not in unwanted:
            yield from _parts(section)


def dropped(manifest: Manifest) -> list[str]:
    return [section.slug for section in planning.sections(manifest) if section.dropped]


def _parts(section: RoundSection) -> Iterator[Part]:
    fields = section.fields()
    limits = {span: fields.pop(span) for span in LIMITS if span in fields}
    about = {name.removeprefix("is_"): 0 if value is None else value for name, value in fields.items()}
    round_part, quota_part = part_names(section.slug)
    # The slug stands for the round itself, which a section without other keys would bring back too.
    yield round_part, about | {"slug": section.slug}
    yield quota_part, {span: UNLIMITED if limit is None else limit for span, limit in limits.items()}
