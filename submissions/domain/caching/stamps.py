"""Whether anything has changed, as the database's stamps tell it. `models/triggers.py` renews them.

Stamps are random, so they say nothing of what changed, and a restored database never meets a later state's.
"""

from collections.abc import Iterable, Sequence

from django.db import connection

from submissions.models import Corpus, Round
from submissions.models.caching.stamp import EVERYTHING_ELSE, WATCHING
from submissions.models.caching.triggers import TOKEN

Scopes = Sequence[str]
Tokens = frozenset[str]


def scopes(corpora: Iterable[Corpus], rounds: Iterable[Round] = Round) -> Scopes:
    """Those of anything that is made from these rounds' runs and scores, and from any other watched table."""
    rounds = list(rounds)
    return [WATCHING, EVERYTHING_ELSE, *(f"{corpus.pk} {round}" for corpus in corpora for round in rounds)]


def tokens(of: Scopes) -> Tokens:
    """Read them before the data that they vouch for. There are none during a migration."""
    return _tokens(_stamps(f"WHERE scope IN ({', '.join(['%s'] * len(of))})", of))


class Snapshot:
    """Every stamp, for a reader who learns its scopes only from the data."""

    def __init__(self) -> None:
        self._stamps = _stamps("", [])

    def tokens(self, of: Scopes) -> Tokens:
        return _tokens([(scope, token) for scope, token in self._stamps if scope in of])


def _tokens(stamps: list[tuple[str, str]]) -> Tokens:
    return frozenset(token for _, token in stamps) if WATCHING in dict(stamps) else frozenset()


def _stamps(where: str, parameters: Sequence[str]) -> list[tuple[str, str]]:
    with connection.cursor() as cursor:  # The ORM would take longer than all the rest of an unchanged page.
        cursor.execute(f"SELECT scope, {TOKEN[connection.vendor]} FROM submissions_stamp {where}", parameters)
        return list(cursor.fetchall())
