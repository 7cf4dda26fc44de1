"""An invitation lasts only while its sender is an organizer."""

import json
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User

from submissions.domain.organizing import organizers
from submissions.domain.rules import audit_log
from tests.site.accounts.steps import PERSONAL_DATA, delete, viewer
from tests.site.conftest import Person

PAGE = "/b/spring/organize/organizers/"


@pytest.fixture
def leaver(bakeoff):
    person = Person("leaver")
    bakeoff.organizers.add(person.user)
    return person


def invite(sender, bakeoff, name):
    return organizers.invite(viewer(sender, bakeoff), f"{name}@example.org")


def invited(bakeoff):
    return [invitation.email for invitation in bakeoff.invitations.all()]


def cancellations(bakeoff):
    return [entry.text for entry in bakeoff.log.filter(text__startswith="Cancelled").order_by("pk")]


@pytest.mark.parametrize("way", ["removed", "steps down", "deletes the account", "administrator deletes it"])
def test_invitations_go_with_their_sender(way, leaver, organizer, bakeoff):
    invite(leaver, bakeoff, "unrecorded")
    bakeoff.invitations.update(invited_by=None)
    invite(leaver, bakeoff, "friend")
    invite(organizer, bakeoff, "colleague")
    name = leaver.user.email
    if way == "removed":
        organizer.do(PAGE, "remove", leaver.user.pk)
    elif way == "steps down":
        leaver.do(PAGE, "resign")
    else:
        if way == "administrator deletes it":
            bakeoff.organizers.remove(leaver.user)
            User.objects.update(is_superuser=True)
        name = f"deleted account {leaver.user.pk}"
        delete(leaver)
    assert invited(bakeoff) == ["colleague@example.org"]
    assert cancellations(bakeoff) == [
        f"Cancelled the invitation of unrecorded@example.org, which may have come from {name}.",
        f"Cancelled the invitation of friend@example.org, which came from {name}.",
    ]


def test_a_former_administrators_invitation_admits_nobody(stranger, bakeoff):
    administrator = Person("administrator")
    User.objects.filter(pk=administrator.user.pk).update(is_superuser=True)
    page = administrator.do(PAGE, "invite", email=stranger.user.email)
    [(_, link)] = page.context["invitations"]
    User.objects.update(is_superuser=False)
    assert "no longer an organizer" in stranger.do(link, "accept").text
    assert not bakeoff.organizers.exists()
    assert invited(bakeoff) == []
    assert len(cancellations(bakeoff)) == 1


def test_the_upgrade_cancels_invitations_from_before_a_removal(leaver, organizer, bakeoff):
    invite(leaver, bakeoff, "friend")
    audit_log.record(viewer(organizer, bakeoff), "Removed the organizer leaver@example.org.")
    invite(organizer, bakeoff, "colleague")
    bakeoff.invitations.update(invited_by=None)
    import_module("submissions.migrations.0011_accounts").cancel_orphaned_invitations(apps, None)
    assert invited(bakeoff) == ["colleague@example.org"]
    assert len(cancellations(bakeoff)) == 1


def test_the_senders_download_lists_an_invitation_without_the_address(organizer, bakeoff):
    invite(organizer, bakeoff, "colleague")
    content = organizer.get(PERSONAL_DATA).getvalue()
    assert [sent["bakeoff"] for sent in json.loads(content)["invitations_sent"]] == ["spring"]
    assert b"colleague@" not in content
