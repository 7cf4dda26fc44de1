"""What tests need done inside a running site. `Site.ask` calls these in a process with the site's settings."""

import json

from django.test import Client
from django.utils import timezone

from submissions.domain import accounts, registration, tokens
from submissions.models import Corpus, Run


def answer(name, *arguments):
    print(json.dumps(globals()[name](*arguments)))


def enter_teams(number):
    """Each team has one member, who is signed in and has a token. Sign-up would take minutes, by its limit."""
    corpus, teams = Corpus.objects.get(), []
    for name in (f"team{own}" for own in range(number)):
        user, browser = accounts.ensure_account(f"{name}@example.org", None), Client()
        team = registration.create_team(corpus.bakeoff, user, name, timezone.now())
        registration.enter(team, corpus, "closed", timezone.now())
        browser.force_login(user)
        teams.append(
            {"name": name, "token": tokens.create(user, "x"), "session": browser.session.session_key}
        )
    return teams


def add_organizer(email):
    Corpus.objects.get().bakeoff.organizers.add(accounts.ensure_account(email, None))


def runs():
    return [
        {
            "number": run.pk,
            "team": run.entry.team.name,
            "round": run.round,
            "label": run.label,
            "state": run.state,
            "attempts": run.attempts,
            "error": run.error,
            "sha256": run.sha256,
            "is_whole": len(run.read().data) == run.size,
            "scores": [[score.metrics, score.intervals] for score in run.scores.all()],
            "waited": max(
                ((own.created_at - run.received_at).total_seconds() for own in run.scores.all()), default=None
            ),
        }
        for run in Run.objects.select_related("entry__team").prefetch_related("scores").order_by("pk")
    ]
