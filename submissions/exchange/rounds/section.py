"""`[[round]]` in a manifest, and the rounds that it makes of those that a bakeoff has."""

from collections.abc import Iterable, Sequence
from copy import copy
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, StringConstraints, TypeAdapter

from scoring import Refusal
from submissions.domain.common import timezones
from submissions.domain.rules import shapes
from submissions.exchange.manifest_types import UNLIMITED, Limit, Section, Title
from submissions.models import Bakeoff, Counts, Round, Split
from submissions.models.bakeoffs.round import AT_ONCE, LONGEST_SLUG, MOMENTS, NEVER, SCHEDULE_DATES

_TIME: TypeAdapter[datetime] = TypeAdapter(AwareDatetime)


def _time_or(*words: str) -> BeforeValidator:
    def validate(value: Any) -> Any:
        if value in (*words, *SCHEDULE_DATES):
            return value
        try:
            time = _TIME.validate_python(value if isinstance(value, str | datetime) else None)
            time.astimezone(UTC)  # It is stored in UTC, where the calendar's first and last day may not fit.
            return time
        except (ValueError, OverflowError):
            others = "".join(f'"{word}", ' for word in words)
            raise ValueError(
                f"Give {others}a time with its zone, as in 2027-05-01T00:00:00Z, "
                'or a date of the schedule, as in "deadline".'
            ) from None

    return BeforeValidator(validate)


def _as_share(share: float) -> float:
    if not 0 <= share < 1:
        raise ValueError("Give a fraction, as in 0.3 for 30%, or 0 for none.")
    return share


RoundSlug = Annotated[
    str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=LONGEST_SLUG)
]


class Quota(Section):
    daily: Limit = None
    total: Limit = None


class RoundSection(Section):
    """The defaults here only stand for keys that are left out."""

    slug: RoundSlug
    dropped: bool = False  # The bakeoff does without this round.
    title: Annotated[Title, StringConstraints(max_length=60)] = ""
    corpora: list[Annotated[str, StringConstraints(to_lower=True)]] = []
    data: Split = Split.TEST
    official: bool = False
    opens: Annotated[str | datetime, _time_or()] = ""
    closes: Annotated[str | datetime, _time_or(NEVER)] = NEVER
    scores: Annotated[str | datetime, _time_or(AT_ONCE)] = AT_ONCE
    table: Annotated[str | datetime, _time_or(AT_ONCE, NEVER)] = AT_ONCE
    counts: Counts = Counts.PRIMARY
    quota: Quota = Quota()
    live_share: Annotated[float, AfterValidator(_as_share)] = 0  # 0 is none.

    def fields(self) -> shapes.Keys:
        """Those of the round that it gives."""
        fields = self.given(["title", "corpora", "data", "counts", *MOMENTS]) | self.quota.given(
            ["daily", "total"]
        )
        if self.given(["official"]):
            fields["is_official"] = self.official
        if self.given(["live_share"]):
            fields["live_share"] = self.live_share or None
        return {name: _as_stored(value) for name, value in fields.items()}

    def zones(self) -> dict[str, str]:
        times = {
            moment: value for moment, value in self.given(MOMENTS).items() if isinstance(value, datetime)
        }
        return {moment: timezones.name_for(time) for moment, time in times.items()}


def _as_stored(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return value.value if isinstance(value, Split | Counts) else value


def as_section(keys: shapes.Keys) -> dict[str, Any]:
    """A round's fields, with every key given."""
    section = {name: keys[name] for name in ("slug", "title", "corpora", "data", "counts", *MOMENTS)}
    quota = {span: UNLIMITED if keys[span] is None else keys[span] for span in ("daily", "total")}
    return section | {"official": keys["is_official"], "quota": quota, "live_share": keys["live_share"] or 0}


def as_sections(rounds: Sequence[shapes.Keys]) -> list[dict[str, Any]]:
    """Sections that turn the default rounds into exactly these."""
    slugs = {keys["slug"] for keys in rounds}
    unwanted = [keys["slug"] for keys in shapes.SHAPES[shapes.DEFAULT].rounds if keys["slug"] not in slugs]
    return [*map(as_section, rounds), *({"slug": slug, "dropped": True} for slug in unwanted)]


def applied(bakeoff: Bakeoff, rounds: Iterable[Round], sections: Iterable[RoundSection]) -> list[Round]:
    """Unsaved copies. A section changes only the keys that it gives."""
    by_slug = {round.slug: copy(round) for round in rounds}
    for section in sections:
        if section.dropped:
            by_slug.pop(section.slug, None)
            continue
        if section.slug not in by_slug:
            by_slug[section.slug] = _new_round(bakeoff, section)
        round = by_slug[section.slug]
        changed = {name: value for name, value in section.fields().items() if value != getattr(round, name)}
        for name, value in changed.items():
            setattr(round, name, value)
        # A time that has not moved keeps the zone in which it was set. A manifest gives only an offset.
        round.zones = round.zones | {
            moment: zone for moment, zone in section.zones().items() if moment in changed
        }
    return list(by_slug.values())


def _new_round(bakeoff: Bakeoff, section: RoundSection) -> Round:
    """By default, a round that closes on the test data is official, and holds its scores back until it has closed."""
    given = section.fields()
    usual = {keys["slug"]: keys for keys in shapes.SHAPES[shapes.DEFAULT].rounds}
    if section.slug in usual:
        return Round(bakeoff=bakeoff, **usual[section.slug])
    if "opens" not in given:
        raise Refusal(f"round {section.slug}: Say when it opens.")
    closes = given.get("closes", NEVER)
    is_blind = closes != NEVER and section.data == Split.TEST
    scores = given.get("scores", closes if is_blind else AT_ONCE)
    keys = shapes.PLAIN | {
        "title": section.slug.capitalize(),
        "is_official": is_blind,
        "scores": scores,
        "table": scores,
        "counts": Counts.PRIMARY.value if is_blind else Counts.BEST.value,
        "total": 3 if is_blind else None,
        "daily": None if is_blind else 2,
    }
    if given.keys() & {"daily", "total"}:
        keys |= {"daily": None, "total": None}
    return Round(bakeoff=bakeoff, slug=section.slug, **keys)
