"""What manifests have set in a bakeoff. By it a load tells the manifest's changes from those made on the site."""

import hashlib
import json
from typing import Any, Self

from django.db.models import Q, QuerySet
from pydantic import BaseModel, ConfigDict

from submissions.domain.rules import shapes
from submissions.exchange.merge.values import Values, is_unset_addition, of_rounds
from submissions.models import Bakeoff, Entry, LogEntry

OPERATOR = "the server's operator"  # The log's name for whoever loads a manifest.
# How the log begins the lines of actions that change nothing which a manifest can set.
HARMLESS_ACTIONS = (
    "Accepted",
    "Activated",
    "Announced",
    "Approved",
    "Became",
    "Cancelled",
    "Declared",
    "Downloaded",
    "Had",
    "Invited",
    "Ordered",
    "Removed the organizer",
)


class History(BaseModel):
    """The content of `Bakeoff.loaded_values`. It names a team by its site number, which never changes."""

    model_config = ConfigDict(extra="forbid")

    values: dict[str, str] = {}  # Digests, so that no text outlives its removal from the site.
    teams: dict[str, int] = {}  # By the key of the name that a manifest used.
    runs: dict[str, str] = {}  # The SHA-256 of each listed run's file.
    primary_runs: dict[str, str] = {}  # A run's id, by `entry_key`.

    @classmethod
    def of(cls, bakeoff: Bakeoff, site: Values) -> Self:
        """A history that knows no round is from before rounds were rows, when all bakeoffs had the default ones."""
        history = cls._stored_or_inferred(bakeoff, site)
        if not any(map(_is_of_round, history.values)):
            defaults = cls.starting_from(of_rounds(shapes.SHAPES[shapes.DEFAULT].rounds))
            history.values |= {key: digest for key, digest in defaults.values.items() if _is_of_round(key)}
        return history

    @classmethod
    def _stored_or_inferred(cls, bakeoff: Bakeoff, site: Values) -> Self:
        """With none stored, the site's values stand for it, unless a person may have set some of them."""
        if bakeoff.loaded_values is not None:
            return cls.model_validate(bakeoff.loaded_values)
        by_people = bakeoff.log.exclude(actor=OPERATOR)
        if _changes_to_bakeoff(by_people).exists():
            return cls()
        history = cls.starting_from(site)
        for entry in _entries_left_alone(bakeoff, by_people):
            for round in entry.corpus.rounds:
                history.primary_runs[entry_key(entry, round.slug)] = entry.primary_labels.get(round.slug, "")
        return history

    @classmethod
    def starting_from(cls, site: Values) -> Self:
        return cls(values={key: _digest(value) for key, value in site.items()})

    def is_changed_on_site(self, key: str, site: Values) -> bool:
        """Adding something is a change, and so is deleting it."""
        if key not in self.values and is_unset_addition(key, site.get(key)):
            return False
        return self.values.get(key) != (_digest(site[key]) if key in site else None)

    def add_load(self, given: Values, before: Values, after: Values) -> None:
        """A load sets the keys that it gives, and all those of the parts that it creates."""
        kept = {key: digest for key, digest in self.values.items() if key in after}
        loaded = {key: _digest(value) for key, value in after.items() if key in given or key not in before}
        self.values = kept | loaded

    def save(self, bakeoff: Bakeoff) -> None:
        if bakeoff.loaded_values != self.model_dump():
            bakeoff.loaded_values = self.model_dump()
            bakeoff.save(update_fields=["loaded_values"])


def entry_key(entry: Entry, round: str) -> str:
    key = f"{entry.team.number} {entry.corpus}/{entry.track}"
    return key if round == shapes.FIRST_OFFICIAL else f"{key} {round}"


def _is_of_round(key: str) -> bool:
    return key.startswith("round ")


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _changes_to_bakeoff(lines: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
    """A line that is not known to be harmless counts as a change."""
    is_harmless = Q(team__isnull=False)
    for beginning in HARMLESS_ACTIONS:
        is_harmless |= Q(text__startswith=beginning)
    return lines.exclude(is_harmless)


def _entries_left_alone(bakeoff: Bakeoff, by_people: QuerySet[LogEntry]) -> QuerySet[Entry]:
    """A team's choice of its primary run is not logged, so a team that has or had members may have made one."""
    entries = Entry.objects.filter(team__bakeoff=bakeoff, team__memberships=None)
    entries = entries.exclude(runs__uploaded_by__isnull=False).exclude(team__log__in=by_people)
    return entries.select_related("team", "corpus")
