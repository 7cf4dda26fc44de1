"""Time zones by name, Anywhere on Earth included."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from scoring import Refusal

ANYWHERE = "Anywhere on Earth"
ANYWHERE_OFFSET = timedelta(hours=-12)
REGIONS = (
    "Africa",
    "America",
    "Antarctica",
    "Arctic",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
)


@cache
def names() -> list[str]:
    # Etc/GMT+12 and its like are left out: their signs are the reverse of what people expect.
    regional = sorted(name for name in available_timezones() if name.split("/")[0] in REGIONS)
    return ["UTC", ANYWHERE, *regional]


def find(name: str) -> tzinfo:
    return timezone(ANYWHERE_OFFSET) if name == ANYWHERE else ZoneInfo(name)


def name_for(moment: datetime) -> str:
    """The best name for a time that came with only an offset."""
    return ANYWHERE if moment.utcoffset() == ANYWHERE_OFFSET else "UTC"


def moment(wall_clock: datetime, name: str) -> datetime:
    """The moment that a local time names. One that a change of the clocks skips or repeats is refused."""
    zone = find(name)
    first = wall_clock.replace(tzinfo=zone, fold=0)
    second = wall_clock.replace(tzinfo=zone, fold=1)
    if first.utcoffset() != second.utcoffset():
        fault = "comes twice" if first.timestamp() < second.timestamp() else "does not exist"
        raise Refusal(
            f"The clocks change that day in {name}, so {wall_clock:%H:%M} {fault}. Choose another time."
        )
    return first.astimezone(UTC)


def wall_clock(moment: datetime, name: str) -> datetime:
    return moment.astimezone(find(name)).replace(tzinfo=None)
