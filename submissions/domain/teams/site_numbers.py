"""A team's site number. It is drawn at random, since teams can know the order in which they registered."""

import secrets

from submissions.models import Bakeoff

LOWEST = 100  # Numbers have three digits while they last.


def draw(bakeoff: Bakeoff) -> int:
    """Call it in the transaction that creates the team."""
    Bakeoff.objects.select_for_update(no_key=True).get(pk=bakeoff.pk)  # So that no two teams get one number.
    return pick(taken=set(bakeoff.teams.values_list("number", flat=True)))


def pick(taken: set[int]) -> int:
    """Any of the free numbers that have the fewest digits."""
    lowest = LOWEST
    while not (free := set(range(lowest, 10 * lowest)) - taken):
        lowest *= 10
    return secrets.choice(list(free))
