"""Replaces a person's e-mail address wherever it stands as text outside their account, as in the log and in mail."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet

from submissions.models import (
    Agreement,
    Answer,
    Inquiry,
    LogEntry,
    Mail,
    OrganizerInvitation,
    Run,
    Team,
    UploadPart,
)

# Some records, and the fields of theirs that may hold an address.
TextFields = tuple[QuerySet[Any], list[str]]
NO_TEXT = re.compile(r"(?!)")
NO_RECORD = Q(pk__in=[])


def pattern(address: str) -> re.Pattern[str]:
    """The address in any letter case, but not as a part of a longer one. An empty address matches nothing."""
    if not address:
        return NO_TEXT
    return re.compile(rf"(?<![\w.+%-])(?<!\w'){re.escape(address)}(?![\w-]|\.\w)", re.ASCII | re.IGNORECASE)


def equals(field: str, address: str) -> Q:
    return Q(**{f"{field}__iexact": address}) if address else NO_RECORD


def contains(field: str, address: str) -> Q:
    """This finds it within a longer address too, which `pattern` tells apart."""
    return Q(**{f"{field}__icontains": address}) if address else NO_RECORD


def is_known_to_a_bakeoff(address: str) -> bool:
    """Whether one has an invitation or mail for the address, or names it in its log."""
    invitations = OrganizerInvitation.objects.filter(equals("email", address))
    mails = Mail.objects.filter(equals("recipient", address)).exclude(bakeoff=None)
    entries = LogEntry.objects.filter(equals("actor", address) | contains("text", address))
    is_logged = any(pattern(address).search(f"{entry.actor} {entry.text}") for entry in entries)
    return is_logged or invitations.exists() or mails.exists()


@transaction.atomic
def follow(old: str, new: str) -> None:
    """Carry a change of address into the records. Only the address ties them to the account, for erasing later."""
    for records, fields in _site_records():
        _replace(records, fields, old, new)


def erase(user: User, stand_in: str) -> None:
    """Call this while the person is still in their teams."""
    Mail.objects.filter(equals("recipient", user.email)).delete()
    OrganizerInvitation.objects.filter(equals("email", user.email)).delete()
    for records, fields in [*_site_records(), *_texts_of_teams(user)]:
        _replace(records, fields, user.email, stand_in)
    # An unconfirmed address may be someone else's, so only the mail that asks to confirm it is deleted.
    for address in user.emailaddress_set.all():  # type: ignore[attr-defined]
        if not User.objects.filter(equals("email", address.email)).exists():
            Mail.objects.filter(equals("recipient", address.email), bakeoff=None).delete()
    Session.objects.filter(pk__in=[session.pk for session in sessions(user)]).delete()


def sessions(user: User) -> Iterator[Session]:
    """The person's sessions, with those that are half way through signing in."""
    address = pattern(user.email)
    for session in Session.objects.iterator():
        content = session.get_decoded()
        is_signed_in = content.get(SESSION_KEY) == str(user.pk)
        if is_signed_in or address.search(json.dumps(content, ensure_ascii=False)):
            yield session


def _site_records() -> list[TextFields]:
    return [
        (LogEntry.objects.all(), ["actor", "text"]),
        (Mail.objects.all(), ["recipient", "subject", "body", "error"]),
        (OrganizerInvitation.objects.all(), ["email"]),
    ]


def _texts_of_teams(user: User) -> list[TextFields]:
    teams = Team.objects.filter(memberships__user=user)
    return [
        (teams, ["affiliation", "description", "decline_reason", "exclusion_note"]),
        (Agreement.objects.filter(team__in=teams), ["earlier_use"]),
        (Answer.objects.filter(Q(team__in=teams) | Q(given_by=user), file=None), ["value"]),
        (Inquiry.objects.filter(team__in=teams), ["text"]),
        (Run.objects.filter(entry__team__in=teams) | Run.objects.filter(uploaded_by=user), ["declaration"]),
        (UploadPart.objects.filter(upload__team__in=teams), ["declaration"]),
    ]


def _replace(records: QuerySet[Any], fields: list[str], old: str, new: str) -> None:
    address = pattern(old)
    for field in fields:
        max_length = records.model._meta.get_field(field).max_length
        mentions = records.filter(contains(field, old))
        for pk, text in mentions.values_list("pk", field):
            # With a function, a backslash in the new text is not read as an escape.
            replaced = address.sub(lambda _: new, text)
            records.model.objects.filter(pk=pk).update(**{field: replaced[:max_length]})
