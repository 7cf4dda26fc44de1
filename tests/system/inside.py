"""What tests need done inside a running site. `Site.ask` calls these in a process with the site's settings."""

import json

from django.db import transaction
from django.test import Client
from django.utils import timezone

from scoring import File
from submissions.domain.accounts import api_tokens, bootstrap
from submissions.domain.corrections import proposals
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake
from submissions.domain.teams import registration
from submissions.models import Bakeoff, Corpus, Role, Round, Run, Split


def answer(name, *arguments):
    print(json.dumps(globals()[name](*arguments)))


def enter_teams(number):
    """Each team has one member, who is signed in and has a token. Sign-up would take minutes, by its limit."""
    corpus, teams = Corpus.objects.get(bakeoff__slug="spring"), []
    for name in (f"team{own}" for own in range(number)):
        user, browser = bootstrap.ensure_account(f"{name}@example.org", None), Client()
        team = registration.create_team(corpus.bakeoff, user, name, timezone.now())
        registration.enter(team, corpus, "closed", timezone.now())
        browser.force_login(user)
        teams.append(
            {"name": name, "token": api_tokens.create(user, "x"), "session": browser.session.session_key}
        )
    return teams


def add_organizer(email):
    Corpus.objects.get(bakeoff__slug="spring").bakeoff.organizers.add(bootstrap.ensure_account(email, None))


def lift_quotas(slug):
    Bakeoff.objects.filter(slug=slug).update(quotas={round: {} for round in Round.values})


def correct():
    """Propose a truth with one word split for both rounds, which rescores every run."""
    corpus = Corpus.objects.get(bakeoff__slug="spring")
    organizer = Viewer(
        corpus.bakeoff, bootstrap.ensure_account("organizer@example.org", None), timezone.now()
    )
    truths = {(split, Role.TRUTH): corpus.edition(split).file(Role.TRUTH).read() for split in Split}
    changes = {
        slot: [File(file.name, file.data.replace("中国".encode(), "中 国".encode(), 1))]
        for slot, file in truths.items()
    }
    proposals.propose(organizer, corpus, changes, "zh-Hans", "gb18030", {})


@transaction.atomic
def flood():
    """At once, as if from one archive."""
    run = Run.objects.filter(round=Round.PRACTICE).first()
    for _ in range(200):
        intake.admit(run.entry, Round.PRACTICE, "", run.read(), received_at=timezone.now())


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
        for run in Run.objects.filter(entry__team__bakeoff__slug="spring")
        .select_related("entry__team")
        .prefetch_related("scores")
        .order_by("pk")
    ]
