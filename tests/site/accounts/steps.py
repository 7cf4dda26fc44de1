"""What a person does with their account."""

from django.utils import timezone

from submissions.domain.accounts import bootstrap
from submissions.domain.rules import agreements
from submissions.domain.rules.visibility import Viewer
from tests.site.browser import Browser

PASSWORD = "a long enough phrase"


DELETE = "/account/delete/"
PERSONAL_DATA = "/account/data.json"


SECOND_FACTOR = "JBSWY3DPEHPK3PXP"


def viewer(person, bakeoff):
    return Viewer(bakeoff, person.user, timezone.now())


def sign_in(person):
    person.user = bootstrap.ensure_account(person.user.email, PASSWORD)
    client = Browser()
    client.post("/accounts/login/", {"login": person.user.email, "password": PASSWORD})
    return client


def accept_licence(person):
    corpus = person.entry.corpus
    agreements.accept_licence(viewer(person, corpus.bakeoff), corpus, agreements.licence_digest(corpus))


def confirmed(person):
    """A browser in which the person has just given their password again."""
    client = sign_in(person)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client


def delete(person):
    return confirmed(person).post(DELETE, {"delete": ""}, follow=True)
