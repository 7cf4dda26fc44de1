"""The client behind a proxy, and with names that its output or the site cannot spell."""

import os
import socket

import httpx
import pytest

from scoring.cli import proxies, site
from tests import bakeoffs
from tests.library.helpers import bakeoff
from tests.system import spring
from tests.system.clients.socks import HOST, Socks
from tests.system.clients.test_client import PRACTICE, Client
from tests.system.visitor import Visitor


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def port():
    """One that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        yield silent.getsockname()[1]


def refusal(port):
    result = bakeoff("login", f"https://{HOST}:{port}", "--token", "token")
    assert result.exit_code == 1
    assert "secret" not in result.output
    return result.output


def test_chinese_names_are_submitted_through_socks_with_output_in_cp1252(shared_site, unique_name, tmp_path):
    shared_site.load(spring.write(tmp_path, slug=unique_name))
    visitor = Visitor(shared_site.url, unique_name, spring.ENTRY, unique_name)
    in_gbk = os.fsdecode("结果.txt".encode("gbk"))
    (tmp_path / "结果.txt").write_text(bakeoffs.DEVELOPMENT)
    (tmp_path / in_gbk).write_text(bakeoffs.DEVELOPMENT.replace("河水", "河 水"))

    with Socks(shared_site.port, tmp_path, b"ann:secret") as socks:
        client = Client(
            tmp_path,
            ALL_PROXY=f"socks://ann:secret@127.0.0.1:{socks.port}/",
            SSL_CERT_FILE=str(socks.certificate),
            BAKEOFF_SITE=f"https://{HOST}:{shared_site.port}",
            BAKEOFF_TOKEN=visitor.token(),
            PYTHONIOENCODING="cp1252",
        )
        assert r"\u6570\u636e/news-ws-training.txt: fetched" in client.output(
            "download", unique_name, "--to", "数据"
        )
        printed = client.output("submit", unique_name, "结果.txt", in_gbk, *PRACTICE)
    assert r"\u7ed3\u679c.txt: received as practice run a" in printed
    assert "received as practice run b" in printed
    assert set(socks.hosts) == {HOST}


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("socks4://ann:secret@127.0.0.1:{port}", "from HTTPS_PROXY is of the kind socks4"),
        ("http://ann:secret@127.0.0.1:port", "from HTTPS_PROXY is not an address"),
        ("socks5://127.0.0.1:99999", "from HTTPS_PROXY is not an address"),
        ("http://", "from HTTPS_PROXY is not an address"),
        ("socks5h://ann:secret@127.0.0.1:{port}", "no SOCKS 5 server at the proxy socks5://127.0.0.1:"),
    ],
)
def test_an_unusable_setting_is_named(monkeypatch, port, address, message):
    monkeypatch.setattr(proxies, "SECONDS_TO_ANSWER", 0.2)
    monkeypatch.setenv("HTTPS_PROXY", address.format(port=port))
    assert message in refusal(port)


def test_a_proxy_that_is_not_running_is_named(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        monkeypatch.setenv("all_proxy", f"127.0.0.1:{port}")
        assert f"Cannot reach the proxy http://127.0.0.1:{port} from all_proxy" in refusal(port)


def test_a_wrong_password_is_named(monkeypatch, port, tmp_path):
    monkeypatch.setattr(site, "WAITS", ())
    with Socks(port, tmp_path, b"ann:other") as socks:
        monkeypatch.setenv("ALL_PROXY", f"socks5://ann:secret@127.0.0.1:{socks.port}")
        assert "Invalid username/password, through the proxy socks5://127.0.0.1:" in refusal(port)


def test_missing_certificates_are_named(monkeypatch, port, tmp_path):
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    assert "SSL_CERT_FILE" in refusal(port)


def test_a_setting_that_does_not_apply_does_no_harm(monkeypatch, port):
    url = f"https://{HOST}:{port}"
    monkeypatch.setenv("HTTP_PROXY", "socks4://")
    monkeypatch.setenv("NO_PROXY", "[::1],fe80::/10")
    assert site.Site(site.Login(url, "token")).url == url
    monkeypatch.setenv("ALL_PROXY", "socks4://")
    monkeypatch.setenv("NO_PROXY", f"[::1],{HOST}")
    assert proxies.find(httpx.URL(url)) is None
