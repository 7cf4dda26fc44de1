"""Deleting an account. What its teams have sent stays theirs."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.accounts import address_scrubbing
from submissions.domain.accounts.address_scrubbing import contains, equals
from submissions.domain.questions import personal as answers
from submissions.domain.rules import invitations
from submissions.domain.teams import inquiries, members
from submissions.models import Bakeoff, Inquiry, Job, LogEntry, Run


def obstacles(user: User) -> list[str]:
    """Why the account cannot be deleted: a bakeoff, or the site, would have nobody in charge."""
    reasons = [
        gettext("You are the only organizer of “%(bakeoff)s”. Invite another organizer first.")
        % {"bakeoff": bakeoff.title}
        for bakeoff in user.organized_bakeoffs.all()
        if not bakeoff.organizers.exclude(pk=user.pk).exists()
    ]
    if user.is_superuser and not User.objects.filter(is_superuser=True).exclude(pk=user.pk).exists():
        reasons.append(gettext("You are the site's only administrator, and the site needs one."))
    return reasons


@transaction.atomic
def delete(user: User) -> None:
    _lock_responsibilities(user)
    if reasons := obstacles(user):
        raise Refusal(" ".join(reasons))

    invitations.cancel_everywhere_from(user, timezone.now())
    _drop_archives(user)
    answers.erase(user)
    inquiries.erase_questions(Inquiry.objects.filter(asked_by=user))
    address_scrubbing.erase(user, f"deleted account {user.pk}")  # The number keeps people apart in the log.
    for membership in user.memberships.order_by("team"):
        members.drop(membership)
    runs = Run.objects.filter(uploaded_by=user)
    if runs.exists():
        runs.update(uploaded_by=_placeholder_account())
    User.objects.filter(pk=user.pk).delete()


def _lock_responsibilities(user: User) -> None:
    """Without the locks, the last two organizers or administrators could both leave at the same moment."""
    people = User.objects.filter(Q(pk=user.pk) | Q(is_superuser=True))
    bakeoffs = Bakeoff.objects.filter(pk__in=user.organized_bakeoffs.values("pk"))
    list(people.select_for_update(no_key=True).order_by("pk"))
    list(bakeoffs.select_for_update(no_key=True).order_by("pk"))


def _drop_archives(user: User) -> None:
    """An archive that waits to be downloaded lists the members and the log. The organizers can order another."""
    mentions = LogEntry.objects.filter(equals("actor", user.email) | contains("text", user.email))
    concerned = Q(bakeoff__in=mentions.values("bakeoff")) | Q(bakeoff__in=user.memberships.values("bakeoff"))
    Job.objects.filter(concerned, kind=Job.Kind.EXPORT, arguments__export="archive").delete()


def _placeholder_account() -> User:
    """The uploader of every run whose real one was deleted.

    A run with no uploader is taken for one that came from a manifest, and loading the manifest may replace it.
    """
    closed = {"email": "a deleted account", "is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(username="(deleted)", defaults=closed)[0]
