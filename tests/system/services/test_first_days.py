"""A site's first days on PostgreSQL, Redis, SMTP and S3. The tests share one site."""

import hashlib
import io
import zipfile

import httpx
import pytest

from tests import bakeoffs
from tests.releases import sites
from tests.system import servers, spring
from tests.system.operating.bucket import Bucket
from tests.system.servers import wait_for
from tests.system.visitor import PASSWORD, Visitor, get

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("first_days")]

ADMINISTRATOR = "root@example.org"
ORGANIZE = "/b/autumn/organize/"


class Stranger(Visitor):
    """Has no account yet."""

    def __init__(self, site):
        options = {"follow_redirects": True, "timeout": 60, "trust_env": False}
        self.client = httpx.Client(base_url=site.url, headers={"Origin": site.url}, **options)

    def is_signed_in(self):
        return self.client.get("/account/", follow_redirects=False).status_code == 200

    def sign_in(self, email, password):
        self.send("/accounts/login/", login=email, password=password)
        return self.is_signed_in()


@pytest.fixture(scope="module")
def inbox():
    with servers.Inbox() as inbox:
        yield inbox


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    with Bucket(tmp_path_factory.mktemp("first_days") / "bucket") as bucket:
        yield bucket


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgresql, inbox, bucket):
    """It starts on an empty database and an empty bucket."""
    folder = tmp_path_factory.mktemp("first_days")
    with servers.Redis(folder) as redis:
        database_url = servers.create_database(postgresql, "first_days")
        site = servers.Site(
            folder, DATABASE_URL=database_url, REDIS_URL=redis.url, EMAIL_URL=inbox.url, **bucket.variables
        )
        with site.serving():
            yield site


@pytest.fixture(scope="module")
def administrator(site):
    administrator = Stranger(site)
    administrator.send(site.setup_link, email=ADMINISTRATOR, password=PASSWORD)
    return administrator


@pytest.fixture(scope="module")
def imported(administrator, tmp_path_factory):
    """A manifest's zip is imported by the form, and published."""
    texts = 'description = "Segment the news."\nrules = "Play fair."\n'
    manifest = spring.write(tmp_path_factory.mktemp("manifest"), slug="autumn", more=texts)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in manifest.parent.rglob("*"):
            archive.write(path, path.relative_to(manifest.parent))
    job = administrator.send("/new/", {"archive": ("autumn.zip", packed.getvalue())}, **{"import": ""}).url
    wait_for(lambda: administrator.client.get(job).url.path == ORGANIZE, "the import", pause=0.5)
    assert "The bakeoff is published." in administrator.send(ORGANIZE, publish="").text


@pytest.mark.takes(seconds=40)
def test_the_first_start_is_ready_and_its_link_makes_one_administrator(site, administrator):
    ready = get(f"{site.url}/ready")
    assert ready.status_code == 200
    assert ready.json().items() >= {"database": True, "files": True, "redis": True}.items()
    assert administrator.is_signed_in()
    assert get(site.setup_link).status_code == 404


def test_an_archive_moves_a_bakeoff_here_from_sqlite(site, inbox, tmp_path):
    """It comes before any other upload, so its runs keep their numbers."""
    old = sites.unpack_released_site(servers.Site(tmp_path), "sqlite")
    shown = sites.shown_by_the_release("sqlite")
    sites.succeed(old, "archive", "spring", tmp_path / "spring.zip")
    assert "Every figure equals the archive's." in sites.succeed(site, "load", tmp_path / "spring.zip")
    newcomer = Visitor(site.url, "spring", "label/reviews/closed", name="Birch", inbox=inbox)
    for address, table in (shown["tables"] | shown["tables_once_scored"]).items():
        today = newcomer.client.get(address).json()
        sites.assert_kept_when_rescored(today, table)
    newcomer.wait_for_scores(newcomer.upload(b"id,label\n1,yes\n2,no\n3,no\n4,no\n", "post"))


def test_a_verified_team_gets_a_score_and_a_receipt_in_the_imported_bakeoff(site, imported, inbox, bucket):
    team = Visitor(site.url, "autumn", spring.ENTRY, inbox=inbox)
    run = bakeoffs.DEVELOPMENT.replace(" ", "  ").encode()
    team.wait_for_scores(team.upload(run, "practice"))
    sha256 = hashlib.sha256(run).hexdigest()
    wait_for(lambda: sha256 in "".join(inbox.texts(team.email)), "the receipt")
    assert bucket.names() >= {sha256, hashlib.sha256(bakeoffs.TRUTH.encode()).hexdigest()}
    assert not list((site.folder / "data").glob("files/*"))


def test_an_invited_organizer_verifies_the_address_and_gets_in(site, imported, administrator, inbox):
    email = "colleague@example.org"
    administrator.send(f"{ORGANIZE}organizers/", invite="", email=email)
    invitation = inbox.link(email, "invited")
    colleague = Stranger(site)
    colleague.send("/accounts/signup/", email=email, password1=PASSWORD)
    assert not colleague.is_signed_in()
    colleague.send(inbox.link(email, "Confirm"))
    assert colleague.client.get(ORGANIZE).status_code != 200
    colleague.send(invitation, accept="")
    assert colleague.client.get(ORGANIZE).status_code == 200


def test_a_forgotten_password_is_reset_by_mail(site, imported, inbox):
    email = Visitor(site.url, "autumn", spring.ENTRY, name="Cedar", inbox=inbox).email
    new_password = "another long phrase"
    forgetful = Stranger(site)
    forgetful.send("/accounts/password/reset/", email=email)
    form = forgetful.client.get(inbox.link(email, "Password Reset")).url
    forgetful.send(form, password1=new_password, password2=new_password)
    assert not Stranger(site).sign_in(email, PASSWORD)
    assert Stranger(site).sign_in(email, new_password)
