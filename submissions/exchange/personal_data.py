"""What the site holds about one person. Scores and run files are their team's, and stay on its pages."""

import json
import re
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.utils import timezone

from submissions.domain.accounts import address_scrubbing
from submissions.domain.accounts.address_scrubbing import contains, equals
from submissions.domain.organizing import organizers
from submissions.domain.rules import visibility
from submissions.exchange.questions import personal as answers
from submissions.models import (
    Inquiry,
    Job,
    LogEntry,
    Mail,
    Membership,
    OrganizerInvitation,
    Preference,
    Round,
    Run,
    SignUp,
)

ANY_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(?:\.[\w-]+)*")
Records = list[dict[str, Any]]


def write(user: User) -> bytes:
    # A draft's slug is left out for anyone but its organizers.
    slugs = dict(visibility.listed_bakeoffs(user).values_list("pk", "slug"))
    memberships = user.memberships.select_related("team").order_by("pk")
    jobs = Job.objects.filter(user=user).order_by("pk").values_list("bakeoff", "kind")
    content = {
        "written_at": timezone.now(),
        "account": _account(user),
        "teams": [_team(membership, slugs) for membership in memberships],
        "runs": _runs(user, slugs),
        "questions_to_organizers": _inquiries(user, slugs),
        **answers.records(user, slugs),
        "organizes": list(user.organized_bakeoffs.values_list("slug", flat=True)),
        "signed_up_from": [slugs.get(sign_up.bakeoff_id) for sign_up in SignUp.objects.filter(user=user)],
        "invitations": _invitations(equals("email", user.email), slugs),
        "invitations_sent": _invitations(Q(invited_by=user), slugs),
        "jobs": [{"bakeoff": slugs.get(bakeoff), "kind": kind} for bakeoff, kind in jobs],
        "log": _log(user, slugs),
        "mail": _mail(user, slugs),
    }
    return json.dumps(content, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()


def _account(user: User) -> dict[str, Any]:
    return {
        "email": user.email,
        "addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified", "primary")),
        "created_at": user.date_joined,
        "last_sign_in": user.last_login,
        "language": Preference.objects.filter(user=user).values_list("language", flat=True).first(),
        "is_administrator": user.is_superuser,
        "may_create_bakeoffs": organizers.may_create(user),
        "second_factors": list(
            Authenticator.objects.filter(user=user).values("type", "created_at", "last_used_at")
        ),
        "sign_in_providers": list(
            SocialAccount.objects.filter(user=user).values(
                "provider", "uid", "extra_data", "date_joined", "last_login"
            )
        ),
        "files_of_refused_forms": list(user.held_files.values("file_name", "size", "created_at")),
        "tokens": list(user.tokens.values("name", "created_at", "used_at")),
        "sessions": [{"expires_at": session.expire_date} for session in address_scrubbing.sessions(user)],
    }


def _team(membership: Membership, slugs: dict[int, str]) -> dict[str, Any]:
    team = membership.team
    return {
        "bakeoff": slugs.get(team.bakeoff_id),
        "is_primary_contact": membership.is_contact,
        "name": team.name,
        "affiliation": team.affiliation,
        "description": team.description,
        "paper_url": team.paper_url,
        "country": team.country.code or "",
    }


def _invitations(condition: Q, slugs: dict[int, str]) -> Records:
    return [
        {"bakeoff": slugs.get(invitation.bakeoff_id), "expires_at": invitation.expires_at}
        for invitation in OrganizerInvitation.objects.filter(condition).order_by("pk")
    ]


def _runs(user: User, slugs: dict[int, str]) -> Records:
    """A former member gets no declarations, since the team may have changed them after the person left."""
    teams = set(user.memberships.values_list("team", flat=True))
    runs = Run.objects.filter(uploaded_by=user).select_related("entry__corpus").order_by("pk")
    rounds = Round.objects.filter(bakeoff__in=runs.values("entry__corpus__bakeoff"))
    titles = {(round.bakeoff_id, round.slug): round.title for round in rounds}
    return [
        {
            "bakeoff": slugs.get(run.entry.corpus.bakeoff_id),
            "corpus": str(run.entry.corpus),
            "round": run.round,
            "round_title": titles[run.entry.corpus.bakeoff_id, run.round],
            "received_at": run.received_at,
            **run.stored,
            "declaration": run.declaration if run.entry.team_id in teams else None,
        }
        for run in runs
    ]


def _inquiries(user: User, slugs: dict[int, str]) -> Records:
    """A former member gets no private answers, since those are the team's."""
    teams = set(user.memberships.values_list("team", flat=True))
    return [
        {
            "bakeoff": slugs.get(inquiry.bakeoff_id),
            "asked_at": inquiry.asked_at,
            "text": inquiry.text,
            "published_as": inquiry.public_text if inquiry.published_at else None,
            "answer": inquiry.answer if inquiry.published_at or inquiry.team_id in teams else None,
        }
        for inquiry in Inquiry.objects.filter(asked_by=user).order_by("pk")
    ]


def _log(user: User, slugs: dict[int, str]) -> Records:
    """Only organizers may read the log. Others get an entry's text if it is about them, or their act for their team."""
    address = address_scrubbing.pattern(user.email)
    teams = set(user.memberships.values_list("team", flat=True))
    organized = slugs if user.is_superuser else set(user.organized_bakeoffs.values_list("pk", flat=True))
    candidates = LogEntry.objects.filter(
        equals("actor", user.email) | Q(person=user) | contains("text", user.email)
    )
    records = []
    for entry in candidates.order_by("pk"):
        is_actor = bool(address.fullmatch(entry.actor))
        is_subject = entry.person_id == user.pk
        if is_actor or is_subject or address.search(entry.text):
            may_read = is_subject or entry.bakeoff_id in organized or (is_actor and entry.team_id in teams)
            text = _without_others(entry.text, user) if may_read else None
            records.append(
                {"bakeoff": slugs.get(entry.bakeoff_id), "at": entry.at, "by_you": is_actor, "text": text}
            )
    return records


def _mail(user: User, slugs: dict[int, str]) -> Records:
    """No bodies: they hold links that are meant for whoever reads the mailbox, and the address may be unverified."""
    mails = Mail.objects.filter(equals("recipient", user.email)).defer("body").order_by("pk")
    return [
        {
            "written_at": mail.created_at,
            "sent_at": mail.sent_at,
            "subject": _without_others(mail.subject, user) if mail.bakeoff_id in (None, *slugs) else None,
        }
        for mail in mails
    ]


def _without_others(text: str, user: User) -> str:
    def mask(match: re.Match[str]) -> str:
        address = match[0]
        return address if address.lower() == user.email.lower() else "(another person)"

    return ANY_ADDRESS.sub(mask, text)
