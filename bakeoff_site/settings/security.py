"""The secret key, the site's address, and what follows from an address with https://."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from bakeoff_site import logs, variables
from bakeoff_site.disk import stored_secret
from bakeoff_site.settings.folders import DATA_DIR

SECRET_KEY = variables.text("BAKEOFF_SECRET_KEY") or stored_secret(DATA_DIR / "secret-key")
DEBUG = variables.is_on("BAKEOFF_DEBUG")
METRICS_TOKEN = variables.text("BAKEOFF_METRICS_TOKEN")

site = urlsplit(variables.address("BAKEOFF_URL", ["https", "http"]) or "http://127.0.0.1:8000")
if not site.hostname or site.path.strip("/"):
    raise ImproperlyConfigured("BAKEOFF_URL must be a host with no path, such as https://bakeoff.example.org")
SITE_URL = f"{site.scheme}://{site.netloc.lower()}"
ALLOWED_HOSTS = [site.hostname, "127.0.0.1", "localhost", "[::1]"]

# An address with https:// means that a proxy stands in front, and ends TLS.
IS_BEHIND_TLS = site.scheme == "https"
if IS_BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_HOST = site.netloc
    SECURE_REDIRECT_EXEMPT = [f"^{name}$" for name in logs.PROBES]
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
# A visitor can forge X-Forwarded-For, apart from the addresses that our own proxies have added to it.
ALLAUTH_TRUSTED_PROXY_COUNT = variables.number("BAKEOFF_PROXIES", int(IS_BEHIND_TLS), least=0)

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],  # The QR code for two-factor sign-in.
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
