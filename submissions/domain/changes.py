"""Whether anything has changed, as the database's stamps tell it. `models/triggers.py` renews them.

Stamps are random, so they say nothing of what changed, and a restored database never meets a later state's.
"""

from collections.abc import Iterable, Sequence

from django.db import connection

from submissions.models import Corpus, Round, Stamp
from submissions.models.stamp import EVERYTHING_ELSE

Scopes = Sequence[str]
Tokens = frozenset[str]


def scopes(corpora: Iterable[Corpus], rounds: Iterable[Round] = Round) -> Scopes:
    """Those of anything that is made from these rounds' runs and scores, and from any other watched table."""
    rounds = list(rounds)
    return [EVERYTHING_ELSE, *(f"{corpus.pk} {round}" for corpus in corpora for round in rounds)]


def tokens(of: Scopes) -> Tokens:
    """Read them before the data that they vouch for. There are none during a migration."""
    with connection.cursor() as cursor:  # The ORM would take longer than all the rest of an unchanged page.
        cursor.execute(
            f"SELECT token FROM submissions_stamp WHERE scope IN ({', '.join(['%s'] * len(of))})", of
        )
        return frozenset(token for (token,) in cursor.fetchall())


class Snapshot:
    """Every stamp, for a reader who learns its scopes only from the data."""

    def __init__(self) -> None:
        self._stamps = list(Stamp.objects.values_list("scope", "token"))

    def tokens(self, of: Scopes) -> Tokens:
        return frozenset(token for scope, token in self._stamps if scope in of)
