"""What an operator needs in order to register the site with a provider."""

from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse

from submissions.domain.accounts import connections

# The label and the variables of each kind of provider, by its id.
KINDS = {
    "orcid": ("ORCID", "BAKEOFF_ORCID_CLIENT_ID and _CLIENT_SECRET"),
    "github": ("GitHub", "BAKEOFF_GITHUB_CLIENT_ID and _CLIENT_SECRET"),
    "google": ("Google", "BAKEOFF_GOOGLE_CLIENT_ID and _CLIENT_SECRET"),
    "name": ("OpenID Connect", "BAKEOFF_OIDC_NAME_ISSUER, _CLIENT_ID, _CLIENT_SECRET and _LABEL"),
}


@dataclass(frozen=True)
class Row:
    label: str
    redirect_address: str
    is_offered: bool
    variables: str = ""


def rows() -> list[Row]:
    """The providers that are offered, then those that could be."""
    offered = connections.offered()
    offered_rows = [
        Row(label, _redirect_address(provider_id), True) for provider_id, label in offered.items()
    ]
    other_rows = [
        Row(label, _redirect_address(provider_id), False, variables)
        for provider_id, (label, variables) in KINDS.items()
        if provider_id not in offered
    ]
    return offered_rows + other_rows


def _redirect_address(provider_id: str) -> str:
    return settings.SITE_URL + reverse("openid_connect_callback", args=[provider_id])
