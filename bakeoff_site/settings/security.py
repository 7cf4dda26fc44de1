"""The secret key, the site's address, and what follows from an address with https://."""

from urllib.parse import urlsplit

from bakeoff_site import logs, variables
from bakeoff_site.disk import stored_secret
from bakeoff_site.settings import site_address
from bakeoff_site.settings.folders import DATA_DIR

SECRET_KEY = variables.text("BAKEOFF_SECRET_KEY") or stored_secret(DATA_DIR / "secret-key")
DEBUG = variables.is_on("BAKEOFF_DEBUG")
METRICS_TOKEN = variables.text("BAKEOFF_METRICS_TOKEN")

SITE_URL = site_address.from_environment()
site = urlsplit(SITE_URL)
ALLOWED_HOSTS = [site_address.bracketed(site.hostname or ""), "127.0.0.1", "localhost", "[::1]"]

# An address with https:// means that a proxy stands in front, and ends TLS.
IS_BEHIND_TLS = site.scheme == "https"
if IS_BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_HOST = site.netloc
    SECURE_REDIRECT_EXEMPT = [f"^{name}$" for name in logs.PROBES]
    SECURE_HSTS_SECONDS = 365 * 86400
    # These two ask for HSTS on subdomains and for preloading. Those are for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
# A visitor can forge X-Forwarded-For, apart from the addresses that our own proxies have added to it.
ALLAUTH_TRUSTED_PROXY_COUNT = variables.number(
    "BAKEOFF_PROXIES", IS_BEHIND_TLS + bool(site_address.front_proxies()), least=0
)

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
