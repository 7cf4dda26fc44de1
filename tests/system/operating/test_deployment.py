"""The operators' page of the docs, followed on Compose's services, with files in a bucket."""

import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from tests import bakeoffs
from tests.system import pages, servers, spring
from tests.system.operating import compose, docker_files
from tests.system.operating.bucket import Bucket
from tests.system.people import Person
from tests.system.visitor import PASSWORD, Visitor, get

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=60)]

RUNS = {
    label: bakeoffs.DEVELOPMENT.replace(" ", "", joined_words).encode()
    for joined_words, label in enumerate("abcdefgh")
}
RUN_HASHES = {hashlib.sha256(run).hexdigest() for run in RUNS.values()}


@pytest.fixture
def bucket(tmp_path):
    with Bucket(tmp_path / "bucket") as bucket:
        yield bucket


@pytest.fixture
def stack(tmp_path, inbox, bucket):
    image = docker_files.build_image(tmp_path / "image")
    with compose.Stack(tmp_path, image, inbox.url, BAKEOFF_SCORING_SECONDS=24, **bucket.variables) as stack:
        stack.up()
        yield stack


def test_the_operators_page_from_an_empty_server_on_several_machines(stack, bucket, inbox, browser, tmp_path):
    first_web, second_web = stack.containers["web"]
    check_the_site_is_ready(stack)
    setup_link = first_web.run("bakeoff-site", "administrator", text=True).stdout.split()[-1]
    check_the_administrator_signs_up_over_tls(stack, browser, setup_link)

    assert second_web.run("bakeoff-site", "load", spring.write(tmp_path)).returncode == 0
    visitor = Visitor(stack.url, "spring", spring.ENTRY, inbox=inbox, verify=stack.trust)
    receipts = [visitor.upload(run, "practice", label) for label, run in RUNS.items()]
    visitor.wait_for_scores(*receipts)
    check_runs_are_only_in_the_private_bucket(stack, bucket)
    check_both_web_servers_work_and_scores_are_counted(stack)
    check_limits_hold_across_processes(stack)
    check_a_backup_restores_elsewhere(stack, bucket)

    check_the_site_outlives_a_machine(stack, visitor)
    check_uploads_are_refused_without_the_bucket(stack, bucket, visitor)
    second_web.kill()
    assert get(setup_link, verify=stack.trust).status_code in (502, 503)

    setup_token = setup_link.split("/")[-2]
    check_logs_are_json_without_secrets(stack, [setup_token, *visitor.client.cookies.values(), PASSWORD])


def check_the_site_is_ready(stack):
    check = stack.containers["web"][0].run("bakeoff-site", "check", "--deploy", "--fail-level=WARNING")
    assert check.stdout == b"System check identified no issues (2 silenced).\n"
    readiness = get(f"{stack.url}/ready", verify=stack.trust)
    assert readiness.json() == {"database": True, "files": True, "redis": True}


def check_the_administrator_signs_up_over_tls(stack, browser, setup_link):
    administrator = Person(browser, stack.url, "root", ignore_https_errors=True)
    headers = administrator.page.goto(setup_link).headers
    assert headers["strict-transport-security"] == "max-age=31536000"
    assert "default-src 'self'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]

    administrator.fill({"Email": administrator.email, "Password": PASSWORD})
    administrator.field("Password").press("Enter")
    administrator.page.get_by_text("You are this site's administrator").wait_for()
    is_secure = {cookie["name"]: cookie["secure"] for cookie in administrator.page.context.cookies()}
    assert is_secure["sessionid"]
    assert all(is_secure.values())

    without_tls = get(f"http://127.0.0.1:{stack.web_ports[0]}/new/")
    assert without_tls.headers["Location"] == f"{stack.url}/new/"


def check_runs_are_only_in_the_private_bucket(stack, bucket):
    assert bucket.names() >= RUN_HASHES
    for container in stack.containers["web"] + stack.containers["worker"]:
        assert [path for path in container.root.rglob("*") if path.name in RUN_HASHES] == []
    assert get(f"{bucket.url}/bakeoff/{min(RUN_HASHES)}").status_code == 403


def check_both_web_servers_work_and_scores_are_counted(stack):
    assert all('"method": "POST"' in container.log for container in stack.containers["web"])
    bearer = {"Authorization": f"Bearer {stack.variables['BAKEOFF_METRICS_TOKEN']}"}
    metrics = get(f"{stack.url}/metrics", headers=bearer, verify=stack.trust)
    assert "bakeoff_scoring_seconds_count 8.0" in metrics.text


def check_limits_hold_across_processes(stack):
    """An address gets 120 sign-ins a minute, whatever address its requests claim."""
    form_token = "x" * 32

    def sign_in(number):
        headers = {
            "X-Forwarded-For": f"192.0.2.{number}",
            "Origin": stack.url,
            "Cookie": f"csrftoken={form_token}",
        }
        with httpx.Client(base_url=stack.url, verify=stack.trust, trust_env=False, timeout=60) as client:
            response = client.post(
                "/accounts/login/", data={"csrfmiddlewaretoken": form_token}, headers=headers
            )
        return response.status_code

    with ThreadPoolExecutor(3) as pool:
        statuses = list(pool.map(sign_in, range(140)))
    assert set(statuses) == {200, 429}
    assert 110 < statuses.count(200) <= 120


def check_a_backup_restores_elsewhere(stack, bucket):
    backup = stack.containers["web"][0].run("bakeoff-site", "backup", "-", check=True).stdout
    database_url = servers.create_database(stack.postgresql.url, "restored")
    bucket.client.create_bucket(Bucket="restored")
    elsewhere = compose.Container(stack, "web", 1)
    elsewhere.environment |= {"DATABASE_URL": database_url, "BAKEOFF_S3_BUCKET": "restored"}
    elsewhere.run("bakeoff-site", "upgrade", check=True)
    restored = elsewhere.run("bakeoff-site", "restore", "-", input=backup)
    assert restored.returncode == 0, restored.stderr
    assert bucket.names("restored") >= RUN_HASHES
    with psycopg.connect(database_url) as connection:
        scored = connection.execute("SELECT sha256 FROM submissions_run WHERE state = 'scored'")
        assert {sha256 for (sha256,) in scored} == RUN_HASHES


def check_the_site_outlives_a_machine(stack, visitor):
    lost_web = stack.containers["web"][0]
    lost_web.kill()
    stack.containers["worker"][0].kill()
    assert not lost_web.is_healthy()
    receipt = visitor.upload(RUNS["a"], "practice", "i")
    visitor.wait_for_scores(receipt)
    assert visitor.client.get(f"/b/spring/runs/{receipt.params['receipt']}/file").content == RUNS["a"]


def check_uploads_are_refused_without_the_bucket(stack, bucket, visitor):
    bucket.stop()
    assert get(f"{stack.url}/ready", verify=stack.trust).status_code == 503
    with pytest.raises(httpx.HTTPStatusError) as refusal:
        visitor.upload(bakeoffs.run_text().encode(), "evaluation")
    assert pages.says(refusal.value.response, "cannot reach its database or its files")


def check_logs_are_json_without_secrets(stack, users_secrets):
    secrets = [value for name, value in stack.variables.items() if re.search("SECRET|PASSWORD|TOKEN", name)]
    secrets += users_secrets
    for name in ("proxy", "web", "worker", "background", "analyses", "scorers", "scheduler"):
        for container in stack.containers[name]:
            assert [secret for secret in secrets if secret in container.log] == []
            # Here the processes may run as root, which Celery remarks on before it has a log.
            log = re.sub(r"(?m)^.*SecurityWarning(?s:.*?)ROOT_DISCOURAGED.*\n", "", container.log)
            assert all("level" in json.loads(line) for line in log.splitlines())
            if name not in ("proxy", "scheduler"):
                assert "Custom scorers are" in log
