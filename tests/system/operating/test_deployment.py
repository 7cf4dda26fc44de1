"""docker/, and the commands and settings that it stands on."""

import hashlib
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from tests import bakeoffs, needs
from tests.system import servers
from tests.system.operating import compose
from tests.system.operating.bucket import Bucket
from tests.system.servers import wait_for
from tests.system.visitor import Visitor

ANSWERS = compose.answers("https://bakeoff.example.org", "smtp://127.0.0.1:1")
REQUIRED = [name for name in ANSWERS if name != "BAKEOFF_METRICS_TOKEN"]


def test_every_service_restarts_and_is_checked_and_only_the_proxy_is_exposed(tmp_path):
    result = compose.configuration(tmp_path, ANSWERS)
    assert (result.returncode, result.stderr) == (0, "")
    services = json.loads(result.stdout)["services"]
    assert services.pop("upgrade")["restart"] == "no"
    assert set(services) == {"proxy", "web", "worker", "background", "scheduler", "postgres", "redis"}
    assert all(own["restart"] == "unless-stopped" and own["healthcheck"]["test"] for own in services.values())
    assert [name for name, own in services.items() if "ports" in own] == ["proxy"]
    for name in ("postgres", "redis", "web", "proxy"):
        assert any(volume["type"] == "volume" and "source" in volume for volume in services[name]["volumes"])


@pytest.mark.parametrize("name", REQUIRED)
def test_compose_has_no_default_for_a_secret_or_an_address(tmp_path, name):
    result = compose.configuration(tmp_path, ANSWERS | {name: ""})
    assert result.returncode != 0
    assert f"{name} is missing a value: set it in .env" in result.stderr


def test_the_image_ends_as_the_user_that_it_made():
    steps = compose.instructions()
    [user] = (arguments for instruction, arguments in steps if instruction == "USER")
    number = user.partition(":")[0]
    assert int(number) > 0
    assert any(f"useradd --uid {number} " in arguments for _, arguments in steps)


def test_the_caddyfile_is_as_caddy_would_write_it():
    caddyfile = compose.DOCKER / "Caddyfile"
    formatted = subprocess.run([needs.program("caddy"), "fmt", caddyfile], capture_output=True, text=True)
    assert formatted.stdout == caddyfile.read_text()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BAKEOFF_SECRET_KEY", ""),
        ("BAKEOFF_SECRET_KEY", "secret"),
        ("BAKEOFF_URL", "http://bakeoff.example.org"),
        ("BAKEOFF_URL", "bakeoff.example.org"),
        ("BAKEOFF_DEBUG", "on"),
        ("BAKEOFF_UPLOAD_MB", "32M"),
        ("DATABASE_URL", ""),
        ("DATABASE_URL", "postgres://bakeoff:hunter/22@127.0.0.1:1/bakeoff"),
        ("DATABASE_URL", "postgres://bakeoff:hunter22@127.0.0.1:1/bakeoff"),
        ("REDIS_URL", ""),
        ("EMAIL_URL", ""),
        ("AWS_SECRET_ACCESS_KEY", ""),
    ],
)
def test_a_missing_or_unsafe_setting_stops_the_start_and_names_itself(tmp_path, name, value):
    closed = {"DATABASE_URL": "postgres://127.0.0.1:1/bakeoff", "REDIS_URL": "redis://127.0.0.1:1"}
    bucket = {"BAKEOFF_S3_BUCKET": "b", "BAKEOFF_S3_ENDPOINT": "http://127.0.0.1:1"}
    keys = {"AWS_ACCESS_KEY_ID": "k", "AWS_SECRET_ACCESS_KEY": "s"}
    result = servers.Site(tmp_path, **ANSWERS | closed | bucket | keys | {name: value}).run("run", "web")
    assert result.returncode == 1
    assert name in result.stderr
    assert [word for word in ("Traceback", "hunter") if word in result.stderr] == []


def test_nothing_runs_on_a_database_that_is_not_upgraded(production):
    production.environment |= ANSWERS
    assert "Run `bakeoff-site upgrade` first" in production.run("run", "worker").stderr


@pytest.fixture
def bucket(tmp_path):
    with Bucket(tmp_path / "bucket") as bucket:
        yield bucket


@pytest.fixture
def stack(tmp_path, inbox, bucket):
    image = compose.build_image(tmp_path / "image")
    with compose.Stack(tmp_path, image, inbox.url, BAKEOFF_SCORING_SECONDS=24, **bucket.variables) as stack:
        stack.up()
        yield stack


def test_the_operators_page_from_an_empty_server_on_several_machines(stack, bucket, inbox, browser, tmp_path):
    first, second = stack.containers["web"]
    assert first.run("bakeoff-site", "check", "--deploy", "--fail-level=WARNING").stdout == (
        b"System check identified no issues (0 silenced).\n"
    )
    client = httpx.Client(base_url=stack.url, verify=stack.trust, trust_env=False, timeout=60)
    assert client.get("/ready").json() == {"database": True, "files": True, "redis": True}

    link = first.run("bakeoff-site", "administrator", text=True).stdout.split()[-1]
    page = browser.new_context(ignore_https_errors=True).new_page()
    headers = page.goto(link).headers
    assert "max-age=31536000" in headers["strict-transport-security"]
    assert "default-src 'self'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    page.get_by_label("Email").fill("root@example.org")
    page.get_by_label("Password").fill("a long enough phrase")
    page.get_by_label("Password").press("Enter")
    page.get_by_text("You are this site's administrator").wait_for()
    cookies = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies()}
    assert cookies["sessionid"]
    assert all(cookies.values())
    plain = httpx.get(f"http://127.0.0.1:{stack.web_ports[0]}/new/", trust_env=False)
    assert plain.headers["Location"] == f"{stack.url}/new/"

    manifest = bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(25))
    assert second.run("bakeoff-site", "load", manifest).returncode == 0
    visitor = Visitor(stack.url, "spring", "ws/news/closed", inbox=inbox, verify=stack.trust)
    runs = [bakeoffs.DEVELOPMENT.replace(" ", "", number).encode() for number in range(8)]
    receipts = [visitor.upload(run, "practice", label) for run, label in zip(runs, "abcdefgh", strict=True)]
    wait_for(lambda: all(map(visitor.has_score, receipts)), "the scores")
    names = {hashlib.sha256(run).hexdigest() for run in runs}
    assert names <= bucket.names()
    assert not [path for name in names for path in tmp_path.glob(f"w*/**/{name}")]
    assert httpx.get(f"{bucket.url}/bakeoff/{min(names)}", trust_env=False).status_code == 403
    assert all('"method": "POST"' in container.log for container in (first, second))
    metrics = client.get(
        "/metrics", headers={"Authorization": f"Bearer {stack.variables['BAKEOFF_METRICS_TOKEN']}"}
    )
    assert "bakeoff_scoring_seconds_count 8.0" in metrics.text

    check_limits_hold_across_processes(stack)
    check_a_backup_restores_elsewhere(stack, bucket, names)

    # One machine is lost.
    for container in (first, stack.containers["worker"][0]):
        container.kill()
    assert not first.is_healthy()
    receipt = visitor.upload(runs[0], "practice", "i")
    wait_for(lambda: visitor.has_score(receipt), "a score from the other machine")
    assert visitor.client.get(f"/b/spring/runs/{receipt.params['receipt']}/file").content == runs[0]

    bucket.process.kill()
    assert client.get("/ready").status_code == 503
    with pytest.raises(httpx.HTTPStatusError) as refusal:
        visitor.upload(bakeoffs.run_text().encode(), "evaluation")
    assert "cannot reach its database or its files" in refusal.value.response.text

    second.kill()
    assert client.get(link).status_code in (502, 503)
    check_logs(stack, [link.split("/")[-2], *visitor.client.cookies.values(), "a long enough phrase"])


def check_limits_hold_across_processes(stack):
    """Thirty sign-ins a minute for an address, whatever address its requests claim."""

    def sign_in(number):
        token = "x" * 32
        headers = {
            "X-Forwarded-For": f"192.0.2.{number}",
            "Origin": stack.url,
            "Cookie": f"csrftoken={token}",
        }
        options = {"headers": headers, "verify": stack.trust, "trust_env": False, "timeout": 60}
        return httpx.post(
            f"{stack.url}/accounts/login/", data={"csrfmiddlewaretoken": token}, **options
        ).status_code

    with ThreadPoolExecutor(3) as pool:
        statuses = list(pool.map(sign_in, range(40)))
    assert set(statuses) == {200, 429}
    assert 20 < statuses.count(200) <= 30


def check_a_backup_restores_elsewhere(stack, bucket, run_files):
    backup = stack.containers["web"][0].run("bakeoff-site", "backup", "-", check=True).stdout
    other, database = compose.Container(stack, "web", 1), stack.postgresql.create("restored")
    bucket.client.create_bucket(Bucket="restored")
    other.environment |= {"DATABASE_URL": database, "BAKEOFF_S3_BUCKET": "restored"}
    other.run("bakeoff-site", "upgrade", check=True)
    restored = other.run("bakeoff-site", "restore", "-", input=backup)
    assert restored.returncode == 0, restored.stderr
    assert run_files <= bucket.names("restored")
    with psycopg.connect(database) as connection:
        scored = connection.execute("SELECT sha256 FROM submissions_run WHERE state = 'scored'")
        assert {name for (name,) in scored} == run_files


def check_logs(stack, more_secrets):
    secret_names = [name for name in stack.variables if re.search("SECRET|PASSWORD|TOKEN", name)]
    secrets = [*more_secrets, *map(stack.variables.get, secret_names)]
    for name in ("proxy", "web", "worker", "background", "scheduler"):
        for container in stack.containers[name]:
            assert [secret for secret in secrets if secret in container.log] == []
            # Here the processes may run as root, which Celery remarks on before it has a log.
            log = re.sub(r"^.*SecurityWarning(?s:.*?)ROOT_DISCOURAGED.*\n", "", container.log)
            assert all("level" in json.loads(line) for line in log.splitlines())
