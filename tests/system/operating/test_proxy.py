"""The site behind Caddy, with the Caddyfile of docker/."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import cycle, islice

import httpx
import pytest

from tests import bakeoffs
from tests.system import pages, servers, spring
from tests.system.operating.proxy import Proxy
from tests.system.servers import free_port
from tests.system.visitor import PASSWORD, Visitor, get
from tests.system.web_server import MULTIPART, WebServer, sending, stalls

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("proxy")]

FRONT_PROXY = "127.0.0.2"
OVERSIZED = bytes(40 * 2**20)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    site = servers.Site(tmp_path_factory.mktemp("proxy"), BAKEOFF_LOG="json", BAKEOFF_FRONT_PROXY=FRONT_PROXY)
    site.load(spring.write(site.folder))
    site.environment["BAKEOFF_URL"] = f"https://localhost:{site.port}/"
    return site


@pytest.fixture(scope="module")
def web(loaded):
    with WebServer(loaded, processes=2) as server:
        yield server


@pytest.fixture(scope="module")
def proxy(loaded, web):
    variables = {name: loaded.environment[name] for name in ("BAKEOFF_URL", "BAKEOFF_FRONT_PROXY")}
    with Proxy(loaded.folder, loaded.port, web.port, **variables) as proxy:
        yield proxy


@pytest.fixture(scope="module")
def visitor(proxy):
    return Visitor(proxy.url, "spring", spring.ENTRY, verify=proxy.trust)


def sign_in(proxy, email, password, source="127.0.0.1", forwarded=""):
    token = "x" * 32
    headers = {"Origin": proxy.url, "Cookie": f"csrftoken={token}"}
    if forwarded:
        headers |= {"X-Forwarded-For": forwarded, "X_Forwarded_For": "203.0.113.99"}
    transport = httpx.HTTPTransport(verify=proxy.trust, local_address=source)
    with httpx.Client(transport=transport, trust_env=False, timeout=60) as client:
        fields = {"login": email, "password": password, "csrfmiddlewaretoken": token}
        return client.post(f"{proxy.url}/accounts/login/", data=fields, headers=headers)


@pytest.mark.parametrize(
    "written", ["https://localhost:{}/", "HTTPS://LocalHost:{}", " https://localhost:{}// "]
)
def test_every_page_is_served_however_the_address_is_written(web, tmp_path, written):
    port = free_port()
    with Proxy(tmp_path, port, web.port, BAKEOFF_URL=written.format(port)) as proxy:
        page = get(f"{proxy.url}/b/spring/", verify=proxy.trust)
        assert pages.says(page, "Sign in")
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000"


def test_another_host_is_told_what_to_set(proxy):
    page = get(proxy.url, headers={"Host": "elsewhere.example.org"}, verify=proxy.trust)
    assert page.status_code == 400
    assert pages.says(page, "set BAKEOFF_URL")


def test_stalled_and_broken_requests_keep_nobody_waiting(proxy, visitor):
    trust = proxy.trust
    with ExitStack() as stack:
        for start in islice(cycle(stalls(visitor.client.cookies, "localhost")), 640):
            stack.enter_context(sending(proxy.port, start, trust))
        assert visitor.upload(bakeoffs.run_text().encode(), "evaluation").params["receipt"]
    assert visitor.client.get("/b/spring/").status_code == 200
    assert "unhealthy" not in proxy.log.read_text()


def test_an_oversized_upload_gets_its_answer_every_time(proxy, visitor):
    for _ in range(3):
        page = visitor.client.post(visitor.page, files={"file": ("run.txt", OVERSIZED)})
        assert (page.status_code, pages.says(page, "over the limit of 32.0")) == (413, True)
        chunked = visitor.client.post(
            "/api/v1/bakeoffs/spring/uploads", content=iter([OVERSIZED]), headers={"Content-Type": MULTIPART}
        )
        assert chunked.json()["error"]["code"] == "too_large"


@pytest.mark.parametrize("bytes_a_second", [-1, 4 * 2**20])
def test_a_browser_without_scripts_gets_the_page_of_an_oversized_upload(
    proxy, visitor, browser, tmp_path, bytes_a_second
):
    (tmp_path / "run.txt").write_bytes(OVERSIZED)
    context = browser.new_context(ignore_https_errors=True, java_script_enabled=False)
    context.add_cookies(
        [{"name": "sessionid", "value": visitor.client.cookies["sessionid"], "url": proxy.url}]
    )
    page = context.new_page()
    page.goto(proxy.url + visitor.page)
    speeds = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": bytes_a_second}
    context.new_cdp_session(page).send("Network.emulateNetworkConditions", speeds)
    page.locator("#upload").evaluate("form => form.noValidate = true")
    page.locator("#upload input[type=file]").set_input_files(tmp_path / "run.txt")
    page.get_by_role("button", name="Upload and score").click()
    page.get_by_role("heading", name="The file is too large").wait_for()


def test_an_upload_waits_for_a_web_server_that_restarts(web, visitor):
    with ThreadPoolExecutor() as pool:
        web.__exit__(None, None, None)
        receipt = pool.submit(visitor.upload, bakeoffs.DEVELOPMENT.encode(), "practice")
        web.__enter__()
        assert receipt.result().params["receipt"]


@pytest.mark.parametrize(
    ("source", "forwarded", "counted"),
    [
        (FRONT_PROXY, "192.0.2.1", "192.0.2.1"),
        (FRONT_PROXY, "198.51.100.1, 192.0.2.2", "192.0.2.2"),
        ("127.0.0.3", "198.51.100.2, 198.51.100.3", "127.0.0.3"),
        ("127.0.0.4", "", "127.0.0.4"),
    ],
)
def test_only_the_front_proxy_is_believed_about_a_visitors_address(loaded, proxy, source, forwarded, counted):
    def addresses():
        with closing(sqlite3.connect(loaded.folder / "data/bakeoff.sqlite3")) as database:
            keys = database.execute("SELECT cache_key FROM sign_in_limits WHERE cache_key LIKE '%:ip:%'")
            return {key.rpartition(":ip:")[2] for (key,) in keys}

    earlier = addresses()
    assert sign_in(proxy, "", "", source, forwarded).status_code == 200
    assert addresses() - earlier == {counted}


def test_sixteen_right_sign_ins_at_once_succeed_and_wrong_ones_stay_limited(proxy, visitor):
    all_ready = threading.Barrier(16)

    def sign_in_together(password):
        all_ready.wait(30)
        return sign_in(proxy, visitor.email, password, "127.0.0.5")

    with ThreadPoolExecutor(16) as pool:
        assert [page.status_code for page in pool.map(sign_in_together, [PASSWORD] * 16)] == [302] * 16
        guesses = list(pool.map(sign_in_together, ["wrong"] * 16))
    assert sum(pages.says(page, "not correct") for page in guesses) == 5
    assert sum(pages.says(page, "Too many failed") for page in guesses) == 11
    assert pages.says(sign_in(proxy, visitor.email, PASSWORD, "127.0.0.6"), "Too many failed")
