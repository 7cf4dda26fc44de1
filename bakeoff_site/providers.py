"""The providers that people can sign in with, from the environment, as django-allauth's settings."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from bakeoff_site import variables

OIDC = "openid_connect"
# The site asks only who the person is, and for their address.
BUILT_IN = {
    "orcid": ("ORCID", {"scope": ["/authenticate"]}),
    "github": ("GitHub", {"scope": ["user:email"], "oauth_pkce_enabled": True}),
    "google": ("Google", {"scope": ["openid", "email"], "oauth_pkce_enabled": True}),
}
OUR_VARIABLE = re.compile(r"BAKEOFF_(ORCID|GITHUB|GOOGLE|OIDC)_.*")
BUILT_IN_VARIABLE = re.compile(r"BAKEOFF_(ORCID|GITHUB|GOOGLE)_CLIENT_(?:ID|SECRET)")
OIDC_VARIABLE = re.compile(
    r"BAKEOFF_OIDC_([A-Z0-9]+(?:_[A-Z0-9]+)*)_(?:ISSUER|CLIENT_ID|CLIENT_SECRET|LABEL)"
)
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def from_environment(site_url: str) -> dict[str, dict[str, Any]]:
    """The value of SOCIALACCOUNT_PROVIDERS."""
    built_in_names, oidc_names = _named_providers()
    providers: dict[str, dict[str, Any]] = {}
    for name in built_in_names:
        provider_id = name.lower()
        label, options = BUILT_IN[provider_id]
        client = _client(f"BAKEOFF_{name}", provider_id, label, site_url)
        providers[provider_id] = {"APPS": [client | {"settings": options}]}
    providers[OIDC] = {
        "APPS": [_oidc_app(name, site_url) for name in oidc_names],
        "provider_class": "submissions.web.providers.adapter.OpenIDProvider",
    }
    return providers


def _named_providers() -> tuple[list[str], list[str]]:
    """A misspelt variable is refused, or its provider would silently be missing."""
    built_in_names, oidc_names = set(), set()
    for variable in filter(variables.text, os.environ):
        if match := BUILT_IN_VARIABLE.fullmatch(variable):
            built_in_names.add(match[1])
        elif match := OIDC_VARIABLE.fullmatch(variable):
            oidc_names.add(match[1])
        elif OUR_VARIABLE.fullmatch(variable):
            raise ImproperlyConfigured(
                f"{variable} is no variable of a sign-in provider. BAKEOFF_ORCID, BAKEOFF_GITHUB and "
                "BAKEOFF_GOOGLE take _CLIENT_ID and _CLIENT_SECRET. BAKEOFF_OIDC_NAME, with a NAME of your "
                "choice in capitals, takes _ISSUER, _CLIENT_ID, _CLIENT_SECRET and _LABEL."
            )
    return sorted(built_in_names), sorted(oidc_names)


def _oidc_app(name: str, site_url: str) -> dict[str, Any]:
    prefix = f"BAKEOFF_OIDC_{name}"
    provider_id = name.lower().replace("_", "-")
    if provider_id in BUILT_IN:
        raise ImproperlyConfigured(
            f"{prefix}_… takes the name of a built-in provider. Choose another, or set BAKEOFF_{name}_CLIENT_ID."
        )
    label = variables.text(f"{prefix}_LABEL") or name.replace("_", " ").title()
    issuer_meaning = {f"{prefix}_ISSUER": f"the address of {label}, such as https://login.example.org"}
    client = _client(prefix, provider_id, label, site_url, issuer_meaning)
    options = {
        "server_url": _issuer(f"{prefix}_ISSUER"),
        "scope": ["openid", "email"],
        "oauth_pkce_enabled": True,
    }
    return client | {"settings": options}


def _client(
    prefix: str, provider_id: str, label: str, site_url: str, also_needed: dict[str, str] | None = None
) -> dict[str, Any]:
    redirect_address = f"{site_url}/accounts/providers/{provider_id}/callback/"
    origin = f"that {label} gives when you register the redirect address {redirect_address}"
    meanings = {
        f"{prefix}_CLIENT_ID": f"the client id {origin}",
        f"{prefix}_CLIENT_SECRET": f"the secret {origin}",
    }
    variables.require(meanings | (also_needed or {}))
    return {
        "provider_id": provider_id,
        "name": label,
        "client_id": variables.text(f"{prefix}_CLIENT_ID"),
        "secret": variables.text(f"{prefix}_CLIENT_SECRET"),
    }


def _issuer(variable: str) -> str:
    """Only TLS shows that an answer comes from the provider."""
    address = variables.address(variable, ["https", "http"])
    parts = urlsplit(address)
    if not parts.hostname or (parts.scheme == "http" and parts.hostname not in LOOPBACK):
        raise ImproperlyConfigured(f"{variable} must be a host's address that starts with https://.")
    return address.removesuffix("/.well-known/openid-configuration").rstrip("/")
