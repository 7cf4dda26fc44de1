"""Teams, and their entries for corpora and tracks."""

import unicodedata
from datetime import datetime

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from scoring import Refusal
from submissions.domain.schedule import spell
from submissions.models import Bakeoff, Corpus, Entry, Membership, Reference, Team


def clean_name(name: str) -> str:
    """One line without invisible characters, which could make two names look alike."""
    name = "".join(char for char in " ".join(name.split()) if char.isprintable()).strip()
    if not name:
        raise Refusal("A team needs a name.")
    if name_key(name) in Reference.values:
        raise Refusal(f"“{name}” names a reference row in the tables. Choose another team name.")
    return name


def name_key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def create_team(bakeoff: Bakeoff, founder: User, name: str, affiliation: str, now: datetime) -> Team:
    if now < bakeoff.registration_opens:
        raise Refusal(f"Registration opens on {spell(bakeoff.registration_opens)}.")
    name = clean_name(name)
    try:
        with transaction.atomic():
            team = Team.objects.create(
                bakeoff=bakeoff, name=name, name_key=name_key(name), affiliation=affiliation
            )
            Membership.objects.create(team=team, user=founder, bakeoff=bakeoff)
    except IntegrityError:
        if Membership.objects.filter(bakeoff=bakeoff, user=founder).exists():
            raise Refusal("You are in a team for this bakeoff already.") from None
        raise Refusal(f"Another team is called “{name}”. Choose another name.") from None
    return team


def imported_team(bakeoff: Bakeoff, name: str) -> Team:
    name = clean_name(name)
    return Team.objects.get_or_create(bakeoff=bakeoff, name_key=name_key(name), defaults={"name": name})[0]


def enter(team: Team, corpus: Corpus, track: str) -> Entry:
    if corpus.bakeoff_id != team.bakeoff_id or track not in corpus.bakeoff.tracks:
        raise Refusal(f"This bakeoff has no {track} track for {corpus}.")
    return Entry.objects.get_or_create(team=team, corpus=corpus, track=track)[0]


def accept_licence(team: Team, corpus: Corpus, now: datetime) -> None:
    team.entries.filter(corpus=corpus, licence_accepted_at=None).update(licence_accepted_at=now)
