"""What tests need done inside a site. `Site.ask` calls these in a process with the site's settings."""

from django.db import transaction
from django.test import Client
from django.utils import timezone

from scoring import File
from submissions.domain.accounts import api_tokens, bootstrap
from submissions.domain.corrections import proposals
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import intake
from submissions.domain.teams import registration
from submissions.models import Corpus, Role, Round, Run, Split, Team


def enter_teams(count):
    """Each team has one member, who is signed in and has a token. The sign-up form's rate limit is too low."""
    corpus = _corpus()
    teams = []
    for number in range(count):
        name = f"team{number}"
        user = bootstrap.ensure_account(f"{name}@example.org", None)
        team = registration.create_team(corpus.bakeoff, user, name, timezone.now())
        registration.enter(team, corpus, "closed", timezone.now())
        client = Client()
        client.force_login(user)
        token = api_tokens.create(user, "Tests")
        teams.append({"name": name, "token": token, "session": client.session.session_key})
    return teams


def add_organizer(email):
    _corpus().bakeoff.organizers.add(bootstrap.ensure_account(email, None))


def site_names():
    return {team.name: team.site_name for team in Team.objects.all()}


def lift_quotas(slug):
    Round.objects.filter(bakeoff__slug=slug).update(daily=None, total=None)


def correct():
    """Propose a truth with one word split for both rounds, which rescores every run."""
    corpus = _corpus()
    user = bootstrap.ensure_account("organizer@example.org", None)
    organizer = Viewer(corpus.bakeoff, user, timezone.now())
    changes = {}
    for split in Split:
        truth = corpus.edition(split).file(Role.TRUTH).read()
        corrected = truth.data.replace("中国".encode(), "中 国".encode(), 1)
        changes[split, Role.TRUTH] = [File(truth.name, corrected)]
    proposals.propose(organizer, corpus, changes, "zh-Hans", "gb18030", {})


@transaction.atomic
def flood():
    """Admit 200 runs of one team at once, as if from one archive."""
    run = Run.objects.filter(round="practice").first()
    for _ in range(200):
        intake.admit(run.entry, run.in_round, "", run.read(), received_at=timezone.now())


def runs():
    stored = Run.objects.filter(entry__team__bakeoff__slug="spring").order_by("pk")
    return [_describe(run) for run in stored.select_related("entry__team").prefetch_related("scores")]


def _describe(run):
    scores = run.scores.all()
    waits = [(score.created_at - run.received_at).total_seconds() for score in scores]
    return {
        "number": run.pk,
        "team": run.entry.team.name,
        "round": run.round,
        "label": run.label,
        "state": run.state,
        "attempts": run.attempts,
        "error": run.error,
        "sha256": run.sha256,
        "is_whole": len(run.read().data) == run.size,
        "scores": [[score.metrics, score.intervals] for score in scores],
        "waited": max(waits, default=None),
    }


def _corpus():
    return Corpus.objects.get(bakeoff__slug="spring")
