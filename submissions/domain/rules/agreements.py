"""A team's acceptance of a licence, and its declaration that it has used a corpus before."""

import hashlib
from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.rules import audit_log
from submissions.domain.rules.schedule import official_deadlines
from submissions.domain.rules.visibility import Viewer
from submissions.models import Agreement, Corpus


def licence_digest(corpus: Corpus) -> str:
    return hashlib.sha256(corpus.licence.encode()).hexdigest()[:12]


@transaction.atomic
def accept_licence(member: Viewer, corpus: Corpus, digest_read: str) -> None:
    if digest_read != licence_digest(corpus):
        raise Refusal(gettext("The licence has changed since this page was opened. Please read it again."))
    if not member.has_accepted(corpus):
        accepted = {"licence": corpus.licence, "accepted_at": member.now}
        Agreement.objects.update_or_create(team=member.team, corpus=corpus, defaults=accepted)
        text = f"Accepted the licence of {corpus} (version {digest_read}) for {member.team}."
        audit_log.record(member, text, team=member.team)


def unaccepted(member: Viewer) -> dict[str, list[Corpus]]:
    """Each licence that the team has yet to accept, with the entered corpora that are under it."""
    by_licence: dict[str, list[Corpus]] = {}
    for corpus in member.entered_corpora:
        if not member.has_accepted(corpus):
            by_licence.setdefault(corpus.licence, []).append(corpus)
    return by_licence


@transaction.atomic
def accept_licences(member: Viewer, digests_read: Mapping[str, str]) -> None:
    """By the corpus's name. A corpus that was entered after the licences were read is not among them."""
    for corpus in member.entered_corpora:
        if str(corpus) in digests_read:
            accept_licence(member, corpus, digests_read[str(corpus)])


@transaction.atomic
def declare_earlier_use(member: Viewer, corpus: Corpus, use: str) -> None:
    """An empty `use` takes the declaration back.

    It is fixed at the first deadline. Otherwise a team could use it to leave the table after seeing its scores.
    """
    assert member.team
    if member.now > official_deadlines(member.team, corpus)[0]:
        raise Refusal(gettext("The deadline has passed, so the declaration can no longer be changed."))
    Agreement.objects.update_or_create(team=member.team, corpus=corpus, defaults={"earlier_use": use})
    text = f"Declared earlier use of {corpus}: {use}" if use else f"Declared no earlier use of {corpus}."
    audit_log.record(member, text, team=member.team)
