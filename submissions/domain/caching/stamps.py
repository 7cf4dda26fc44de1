"""Reads the stamps by which the database shows that something has changed. Its triggers renew them.

A stamp's token is random, and not a counter. So it reveals nothing about the change, and a restored database
never repeats a token that a process has seen for other data.
"""

from collections.abc import Iterable, Sequence

from django.db import connection

from submissions.models import Corpus, Round
from submissions.models.caching.stamp import EVERYTHING_ELSE, WATCHING
from submissions.models.caching.triggers import TOKEN

Scopes = Sequence[str]
Tokens = frozenset[str]


def scopes(corpora: Iterable[Corpus], rounds: Sequence[Round] | None = None) -> Scopes:
    """What to watch for a value that reads these corpora's runs, by default of all rounds, and any other table."""
    run_scopes = []
    for corpus in corpora:
        watched = corpus.bakeoff.rounds if rounds is None else rounds
        run_scopes += [f"{corpus.pk} {round.slug}" for round in watched]
    return [WATCHING, EVERYTHING_ELSE, *run_scopes]


def tokens(watched: Scopes) -> Tokens:
    """Read these before the data that they stand for. They are empty during a migration."""
    placeholders = ", ".join(["%s"] * len(watched))
    return _tokens_of(_read_stamps(f"WHERE scope IN ({placeholders})", watched))


class Snapshot:
    """All stamps at one moment, for a caller that learns its scopes only by reading the data."""

    def __init__(self) -> None:
        self._stamps = _read_stamps("", [])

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
