"""A real OpenID Connect server on loopback."""

import warnings
from contextlib import contextmanager

import httpx

with warnings.catch_warnings(record=True):  # Authlib insists on warning about what the server imports of it.
    from oidc_provider_mock import run_server_in_thread


class OpenIDServer:
    def __init__(self, port):
        self.url = f"http://localhost:{port}"
        self.http = httpx.Client(trust_env=False)

    @classmethod
    @contextmanager
    def running(cls):
        with run_server_in_thread() as thread_server:
            server = cls(thread_server.server_port)
            with server.http:
                yield server

    def add_person(self, subject, **claims):
        self.http.put(f"{self.url}/users/{subject}", json=claims).raise_for_status()

    def answer(self, authorization_address, **form):
        """Send the server's sign-in form. Returns the address that it sends the browser back to."""
        return self.http.post(authorization_address, data=form).headers["Location"]


def variables_for(name, issuer):
    return {
        f"BAKEOFF_OIDC_{name}_ISSUER": issuer,
        f"BAKEOFF_OIDC_{name}_CLIENT_ID": "bakeoff",
        f"BAKEOFF_OIDC_{name}_CLIENT_SECRET": "the client's secret",
    }
