"""Reads the stamps by which the database shows that something has changed. Its triggers renew them.

A stamp's token is random, and not a counter. So it reveals nothing about the change, and a restored database
never repeats a token that a process has seen for other data.
"""

import time
from collections.abc import Iterable, Sequence

from django.db import connection

from submissions.models import Corpus, Round
from submissions.models.caching.stamp import ARRIVALS, BAKEOFF, EVERYTHING_ELSE, WATCHING
from submissions.models.caching.triggers import TOKEN

Scopes = Sequence[str]
Tokens = frozenset[str]


def scopes(corpora: Iterable[Corpus], rounds: Sequence[Round] | None = None) -> Scopes:
    """What to watch for a value that reads these corpora's runs, by default of all rounds, and their bakeoff."""
    watched = [WATCHING, EVERYTHING_ELSE]
    for corpus in corpora:
        watched.append(f"{BAKEOFF} {corpus.bakeoff_id}")
        for round in corpus.bakeoff.rounds if rounds is None else rounds:
            watched += [f"{corpus.pk} {round.slug}", f"{corpus.pk} {round.slug} {ARRIVALS}"]
    return tuple(dict.fromkeys(watched))


def without_arrivals(watched: Scopes) -> Scopes:
    """While these stay the same, runs and scores have only been added, and all that was there still holds."""
    return tuple(scope for scope in watched if scope.split()[2:] != [ARRIVALS])


def clock() -> float:
    """The database's time, in seconds. The machines of one site may disagree about their own."""
    if connection.vendor == "sqlite":
        return time.time()
    with connection.cursor() as cursor:
        cursor.execute("SELECT extract(epoch FROM clock_timestamp())")
        return float(cursor.fetchone()[0])


def tokens(watched: Scopes) -> Tokens:
    """Read these before the data that they stand for. They are empty during a migration."""
    return Snapshot(watched).tokens(watched)


class Snapshot:
    """The stamps at one moment. By default it has all, for a caller that learns its scopes only by reading the data."""

    def __init__(self, only: Scopes | None = None) -> None:
        where = "" if only is None else f"WHERE scope IN ({', '.join(['%s'] * len(only))})"
        self._stamps = _read_stamps(where, only or [])

    def tokens(self, watched: Scopes) -> Tokens:
        return _tokens_of([(scope, token) for scope, token in self._stamps if scope in watched])


def _tokens_of(stamps: list[tuple[str, str]]) -> Tokens:
    has_triggers = any(scope == WATCHING for scope, _ in stamps)
    if not has_triggers:
        return frozenset()
    return frozenset(token for _, token in stamps)


def _read_stamps(where: str, parameters: Sequence[str]) -> list[tuple[str, str]]:
    # Plain SQL, because the ORM would take longer than all the rest of a cached page.
    query = f"SELECT scope, {TOKEN[connection.vendor]} FROM submissions_stamp {where}"
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return list(cursor.fetchall())
