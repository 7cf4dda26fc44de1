"""Teams, and their entries for corpora and tracks."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.mail import notifications
from submissions.domain.questions import answering, drafts, subjects
from submissions.domain.questions.drafts import Drafts
from submissions.domain.rules.schedule import format_time, is_open, last_deadline
from submissions.domain.teams import members, site_numbers
from submissions.models import Approval, Asked, Bakeoff, Corpus, Entry, Reference, Split, Team
from submissions.models.teams.entry import track_name


def clean_name(name: str) -> str:
    """One line without invisible characters, which could make two names look alike."""
    one_line = " ".join(name.split())
    name = "".join(char for char in one_line if char.isprintable()).strip()
    if not name:
        raise Refusal(gettext("A team needs a name."))
    if name_key(name) in Reference.values:
        raise Refusal(
            gettext("“%(name)s” names a reference row in the tables. Choose another team name.")
            % {"name": name}
        )
    return name


def name_key(name: str) -> str:
    """Names with the same key count as the same: they differ only in case, spacing or character width."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def create_team(
    bakeoff: Bakeoff, founder: User, name: str, now: datetime, answers: Drafts = (), **details: Any
) -> Team:
    if now < bakeoff.registration_opens:
        raise Refusal(
            gettext("Registration opens on %(time)s.") % {"time": format_time(bakeoff.registration_opens)}
        )
    drafts.require(bakeoff, Asked.REGISTRATION, answers)
    approval = Approval.PENDING if bakeoff.approve_by_hand else Approval.APPROVED
    with _taking_name(bakeoff, name) as name_fields:
        number = site_numbers.draw(bakeoff)
        team = bakeoff.teams.create(number=number, approval=approval, **name_fields, **details)
        members.add(team, founder)
        answering.store(team, answers, now)
        if not team.is_approved:
            notifications.approval_wanted(team)
    return team


def imported_team(bakeoff: Bakeoff, name: str) -> Team:
    name = clean_name(name)
    with transaction.atomic():
        defaults = {"name": name, "number": site_numbers.draw(bakeoff)}
        team, _ = bakeoff.teams.get_or_create(name_key=name_key(name), defaults=defaults)
    return team


def update_team(team: Team, now: datetime, name: str, **details: Any) -> None:
    """The name freezes with the runs, since tables and papers cite it. All else stays editable."""
    teams = Team.objects.filter(pk=team.pk)
    # Only what differs is written, so that a teammate's change at this moment stays.
    details = {field: value for field, value in details.items() if value != getattr(team, field)}
    if name == team.name:
        teams.update(**details)
    elif now > last_deadline(team):
        raise Refusal(gettext("The deadline has passed, so the team's name can no longer be changed."))
    else:
        with _taking_name(team.bakeoff, name) as name_fields:
            teams.update(**name_fields, **details)


def why_entries_frozen(team: Team, now: datetime) -> str | None:
    """After the last official deadline, a team may enter only while some round takes runs on the test data."""
    on_test_data = [round for round in team.bakeoff.rounds if round.data == Split.TEST]
    if now <= last_deadline(team) or any(is_open(team, round, now) for round in on_test_data):
        return None
    upcoming = next((round for round in on_test_data if now < round.opens_at), None)
    if upcoming is None:
        return gettext("The deadline has passed.")
    return gettext("The deadline has passed. You can enter for the %(round)s round from %(time)s.") % {
        "round": upcoming.name,
        "time": format_time(upcoming.opens_at),
    }


@transaction.atomic
def enter(team: Team, corpus: Corpus, track: str, now: datetime, answers: Drafts = ()) -> Entry:
    if reason := why_entries_frozen(team, now):
        raise Refusal(reason)
    entry = ensure_entry(team, corpus, track)
    drafts.require(team.bakeoff, Asked.ENTRY, answers, answered=subjects.answers_about(entry))
    answering.store(entry, answers, now)
    return entry


def ensure_entry(team: Team, corpus: Corpus, track: str) -> Entry:
    """Enter the team whatever the date, as organizers may."""
    if corpus.bakeoff_id != team.bakeoff_id or track not in corpus.tracks:
        raise Refusal(
            gettext("This bakeoff has no %(track)s track for %(corpus)s.")
            % {"track": track_name(track), "corpus": corpus}
        )
    if not corpus.editions.filter(split=Split.TEST, is_current=True).exists():
        raise Refusal(gettext("The corpus %(corpus)s has no data yet.") % {"corpus": corpus})
    entry, _ = team.entries.update_or_create(corpus=corpus, track=track, defaults={"has_left": False})
    return entry


@transaction.atomic
def leave(entry: Entry, now: datetime) -> int:
    """Returns how many runs this withdrew."""
    entry = lock(entry)
    if now > last_deadline(entry.team, entry.corpus):
        raise Refusal(gettext("The deadline has passed, so entries can no longer be given up."))
    live_runs = entry.runs.live()
    if live_runs.filter(is_disqualified=True).exists():
        raise Refusal(gettext("This entry has a disqualified run, so it cannot be given up."))
    if live_runs.official().exists():
        raise Refusal(
            gettext("This entry has official runs. Withdraw them first, or move them to another track.")
        )
    Entry.objects.filter(pk=entry.pk).update(has_left=True)
    return live_runs.update(withdrawn_at=now)


@transaction.atomic
def set_primary_label(entry: Entry, round: str, label: str) -> None:
    """The id of the run that the entry has chosen in a round. An empty one takes the choice back."""
    labels = lock(entry).primary_labels | {round: label}
    entry.primary_labels = {slug: chosen for slug, chosen in labels.items() if chosen}
    entry.save(update_fields=["primary_labels"])


def lock(entry: Entry) -> Entry:
    """Lock the entry until the transaction ends, and return it as it is now."""
    entries = Entry.objects.select_for_update(of=["self"]).select_related("corpus__bakeoff", "team__bakeoff")
    return entries.get(pk=entry.pk)


@contextmanager
def _taking_name(bakeoff: Bakeoff, name: str) -> Iterator[dict[str, str]]:
    """Yields the fields for a team's new name, and refuses it if the block finds it taken."""
    name = clean_name(name)
    if bakeoff.anonymous and re.fullmatch(r"site\d+", name_key(name)):
        raise Refusal(
            gettext("“%(name)s” could be taken for a site number. Choose another team name.") % {"name": name}
        )
    try:
        with transaction.atomic():
            yield {"name": name, "name_key": name_key(name)}
    except IntegrityError:
        raise Refusal(
            gettext("Another team is called “%(name)s”. Choose another name.") % {"name": name}
        ) from None
