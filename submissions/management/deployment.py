"""What must hold before a process of a deployed or public site starts."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.core.management import CommandError

from bakeoff_site import variables
from submissions.models.stored_file import try_writing

CAUSES = {
    "security.W009": f"BAKEOFF_SECRET_KEY is weak. It is {variables.DEPLOYMENT['BAKEOFF_SECRET_KEY']}.",
    "security.W018": "BAKEOFF_DEBUG must be off. Its pages can show the truth.",
}


def require_safe_settings() -> None:
    variables.require(variables.DEPLOYMENT)
    require_safe_for_the_public()


def has_public_address() -> bool:
    """Whether BAKEOFF_URL names anything but this machine's loopback."""
    host = urlsplit(settings.SITE_URL).hostname or ""
    try:
        return not ip_address(host).is_loopback
    except ValueError:
        return host != "localhost" and not host.endswith(".localhost")


def require_safe_for_the_public() -> None:
    if not settings.IS_BEHIND_TLS:
        raise CommandError(
            "BAKEOFF_URL must start with https://, or passwords and the truth would travel unencrypted. "
            "For a site on this machine alone, unset it and use `serve`."
        )
    findings = checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True)
    findings = [finding for finding in findings if not finding.is_silenced()]
    if findings:
        first = findings[0]
        raise CommandError(CAUSES.get(first.id or "", first.msg))


def require_storage() -> None:
    """So that the first upload is not what finds a wrong bucket or a read-only volume."""
    try:
        try_writing()
    except OSError as error:
        names = "BAKEOFF_S3_BUCKET, BAKEOFF_S3_ENDPOINT and the keys" if settings.BUCKET else "BAKEOFF_DATA"
        raise CommandError(f"Files cannot be stored. Check {names}.\n{error}") from error
