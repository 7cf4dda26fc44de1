"""A person downloads what the site holds about them."""

import json

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth.models import User
from django.utils import timezone

from submissions.domain.accounts import api_tokens
from submissions.domain.organizing import organizers
from submissions.domain.teams import members
from submissions.models import Bakeoff, Mail, Run
from tests.bakeoffs import run_text
from tests.site.accounts.steps import PERSONAL_DATA, SECOND_FACTOR, accept_licence, sign_in, viewer
from tests.site.browser import among
from tests.site.people import Person


def test_the_download_has_the_persons_own_and_no_secret_score_or_other_person(ann, bo, organizer, bakeoff):
    lin = Person("lin")
    members.join(ann.team, lin.user)
    accept_licence(ann)
    accept_licence(bo)
    run = ann.submit(run_text(7))
    rival = bo.submit(run_text(9))
    Run.objects.update(declaration="A dictionary.")
    client = sign_in(ann)
    api_tokens.create(ann.user, "Laptop")
    TOTP.activate(ann.user, SECOND_FACTOR)
    seed = RecoveryCodes.activate(ann.user).instance.data["seed"]
    organizers.invite(viewer(organizer, bakeoff), "bo@example.org")

    assert PERSONAL_DATA in client.get("/account/").text
    response = client.get(PERSONAL_DATA)
    assert response["Content-Disposition"].startswith("attachment")
    assert "no-store" in response["Cache-Control"]
    text = response.getvalue().decode()
    data = json.loads(text)
    assert data["account"]["email"] == "ann@example.org"
    assert [token["name"] for token in data["account"]["tokens"]] == ["Laptop"]
    assert {factor["type"] for factor in data["account"]["second_factors"]} == {"totp", "recovery_codes"}
    assert len(data["account"]["sessions"]) == 1
    assert [(team["bakeoff"], team["name"]) for team in data["teams"]] == [("spring", "Team ann")]
    [listed] = data["runs"]
    assert listed["sha256"] == run.sha256
    assert listed["declaration"] == "A dictionary."
    assert [entry["text"][:20] for entry in data["log"]] == ["Accepted the licence"]
    assert data["mail"][0]["subject"] == "[Spring bakeoff] (another person) has joined your team"
    secrets = [ann.user.password, ann.user.tokens.get().sha256, SECOND_FACTOR, seed, ann.team.invitation]
    secrets += [client.session.session_key, f"{run.scores.get().value:.6f}"[:5]]
    others = ["lin@", "bo@", "organizer@", "Team bo", rival.sha256]
    assert among(text, *secrets, *others) == []


def test_signing_up_under_an_invited_address_gives_nothing_away(organizer, bakeoff):
    Bakeoff.objects.update(is_published=False)
    invitation = organizers.invite(viewer(organizer, bakeoff), "chair@example.org")
    bakeoff.log.create(at=timezone.now(), actor="chair@example.org", text="From the archive: a secret.")
    assert invitation.token in Mail.objects.get().body
    text = Person("chair").get(PERSONAL_DATA).getvalue().decode()
    assert [len(json.loads(text)[part]) for part in ("invitations", "mail", "log")] == [1, 1, 2]
    assert among(text, invitation.token, "spring", "Spring", "secret") == []


def test_the_download_covers_every_table_that_points_to_an_account():
    """A new one fails here until `personal_data` and `deletion` know of it."""
    pointing = {
        field.related_model._meta.model_name
        for field in User._meta.get_fields(include_hidden=True)
        if field.auto_created and field.is_relation
    }
    assert pointing == {
        "emailaddress",
        "authenticator",
        "socialaccount",
        "answer",
        "answerfile",
        "token",
        "heldfile",
        "preference",
        "signup",
        "organizerinvitation",
        "membership",
        "run",
        "inquiry",
        "job",
        "logentry",
        "bakeoff",
        "bakeoff_organizers",
        "user_groups",
        "user_user_permissions",
    }
