"""How often a team may send files. The database counts, so the limits hold across processes and without Redis."""

import math
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.models import Team, Use


class TooOften(Refusal):
    def __init__(self, cause: str, wait: timedelta) -> None:
        super().__init__(cause)
        self.seconds = math.ceil(wait.total_seconds())


def count_upload(member: Viewer) -> None:
    """Refused files count here, though they use no attempt: reading them is work all the same."""
    if next_allowed_at := _record_use(
        member, Use.Kind.UPLOAD, settings.UPLOADS_A_MINUTE, timedelta(minutes=1)
    ):
        cause = gettext(
            "A team can send %(limit)s uploads a minute. This one used no attempt. Send it again soon."
        )
        raise TooOften(cause % {"limit": settings.UPLOADS_A_MINUTE}, next_allowed_at - member.now)


def count_check(member: Viewer) -> None:
    if next_allowed_at := _record_use(member, Use.Kind.CHECK, settings.CHECKS_AN_HOUR, timedelta(hours=1)):
        raise Refusal(
            gettext(
                "A team has %(limit)s checks an hour. The next comes on %(time)s. `bakeoff check` does "
                "the same on your own machine."
            )
            % {"limit": settings.CHECKS_AN_HOUR, "time": schedule.format_time(next_allowed_at)}
        )


@transaction.atomic
def _record_use(member: Viewer, kind: Use.Kind, limit: int, span: timedelta) -> datetime | None:
    """Record one use or, if the limit is reached, return the time of the next."""
    assert member.team
    team = Team.objects.select_for_update(no_key=True).get(pk=member.team.pk)
    team.uses.filter(kind=kind, at__lte=member.now - span).delete()
    times = list(team.uses.filter(kind=kind).values_list("at", flat=True))
    if len(times) >= limit:
        return min(times) + span
    team.uses.create(kind=kind, at=member.now)
    return None
