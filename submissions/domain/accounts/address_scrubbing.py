"""Where a person's address stands as text, outside their account."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet

from submissions.models import Agreement, LogEntry, Mail, OrganizerInvitation, Run, Team, UploadPart


def pattern(address: str) -> re.Pattern[str]:
    """The address in any letter case, but not as a part of a longer one."""
    return re.compile(rf"(?<![\w.+%-])(?<!\w'){re.escape(address)}(?![\w-]|\.\w)", re.ASCII | re.IGNORECASE)


@transaction.atomic
def follow(old: str, new: str) -> None:
    """A change of address. Nothing else ties these rows to the account, so they could not be erased later."""
    for rows, fields in _records():
        _replace(rows, fields, old, new)


def erase(user: User, stand_in: str) -> None:
    """Call this while the person is still in their teams."""
    Mail.objects.filter(recipient__iexact=user.email).delete()
    OrganizerInvitation.objects.filter(email__iexact=user.email).delete()
    for rows, fields in [*_records(), *_texts_of_teams(user)]:
        _replace(rows, fields, user.email, stand_in)
    # Anyone can ask to change to any address, so one that awaits confirmation loses only the mail that asks for it.
    for address in user.emailaddress_set.all():  # type: ignore[attr-defined]
        if not User.objects.filter(email__iexact=address.email).exists():
            Mail.objects.filter(recipient__iexact=address.email, bakeoff=None).delete()
    Session.objects.filter(pk__in=[session.pk for session in sessions(user)]).delete()


def sessions(user: User) -> Iterator[Session]:
    """Those too that are half way through signing in."""
    address = pattern(user.email)
    for session in Session.objects.iterator():
        content = session.get_decoded()
        if content.get(SESSION_KEY) == str(user.pk) or address.search(
            json.dumps(content, ensure_ascii=False)
        ):
            yield session


def _records() -> list[tuple[QuerySet[Any], list[str]]]:
    return [
        (LogEntry.objects.all(), ["actor", "text"]),
        (Mail.objects.all(), ["recipient", "subject", "body", "error"]),
        (OrganizerInvitation.objects.all(), ["email"]),
    ]


def _texts_of_teams(user: User) -> list[tuple[QuerySet[Any], list[str]]]:
    teams = Team.objects.filter(memberships__user=user)
    return [
        (teams, ["affiliation", "description", "decline_reason"]),
        (Agreement.objects.filter(team__in=teams), ["earlier_use"]),
        (Run.objects.filter(entry__team__in=teams) | Run.objects.filter(uploaded_by=user), ["declaration"]),
        (UploadPart.objects.filter(upload__team__in=teams), ["declaration"]),
    ]


def _replace(rows: QuerySet[Any], fields: list[str], old: str, new: str) -> None:
    if not old:
        return
    address = pattern(old)
    for field in fields:
        longest = rows.model._meta.get_field(field).max_length
        for pk, text in rows.filter(**{f"{field}__icontains": old}).values_list("pk", field):
            rows.model.objects.filter(pk=pk).update(**{field: address.sub(lambda _: new, text)[:longest]})
