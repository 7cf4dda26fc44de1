"""Settings, from the environment. docs/operators.md lists the variables."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

import scoring
from bakeoff_site import logs, variables
from bakeoff_site.disk import stored_secret

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package. A checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(variables.text("BAKEOFF_DATA") or "bakeoff-data").expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = env.str("BAKEOFF_SECRET_KEY", "") or stored_secret(DATA_DIR / "secret-key")
DEBUG = env.bool("BAKEOFF_DEBUG", False)
METRICS_TOKEN = variables.text("BAKEOFF_METRICS_TOKEN")

# The site's address. One with https:// means that a proxy stands in front, and ends TLS.
site = urlsplit(variables.address("BAKEOFF_URL", ["https", "http"]) or "http://127.0.0.1:8000")
if not site.hostname or site.path.strip("/"):
    raise ImproperlyConfigured("BAKEOFF_URL must be a host with no path, such as https://bakeoff.example.org")
SITE_URL = f"{site.scheme}://{site.netloc.lower()}"
ALLOWED_HOSTS = [site.hostname, "127.0.0.1", "localhost", "[::1]"]
if IS_BEHIND_TLS := site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_HOST = site.netloc
    SECURE_REDIRECT_EXEMPT = [f"^{name}$" for name in logs.PROBES]
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
# A visitor can forge X-Forwarded-For, apart from the addresses that our own proxies have added to it.
ALLAUTH_TRUSTED_PROXY_COUNT = variables.number("BAKEOFF_PROXIES", int(IS_BEHIND_TLS), least=0)

# Limits
UPLOAD_BYTES = variables.number("BAKEOFF_UPLOAD_MB", 32) * 2**20
DATA_UPLOAD_BYTES = variables.number("BAKEOFF_DATA_UPLOAD_MB", 256) * 2**20  # For organizers.
CHECKS_AN_HOUR = 30
UPLOADS_A_MINUTE = variables.number("BAKEOFF_UPLOAD_RATE", 60)
API_REQUESTS_A_MINUTE = variables.number("BAKEOFF_API_RATE", 600)
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000

INSTALLED_APPS = [
    "submissions",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_countries",
    "django_htmx",
    "django_tables2",
    "ninja",  # Or its reference page would load from a CDN.
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "bakeoff_site.logs.log_requests",
    "submissions.web.public.unchanged.middleware",
    "csp.middleware.CSPMiddleware",
    "submissions.api.errors.in_one_shape",
    "submissions.web.middleware.queue_uploads",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "submissions.web.languages.LanguageMiddleware",
    "submissions.web.middleware.limit_request_size",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "bakeoff_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "submissions.templatetags.markdown",
                "submissions.templatetags.navigation",
                "submissions.templatetags.text",
                "submissions.templatetags.words",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "submissions.web.accounts.site_context",
            ],
        },
    }
]
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "Simplified Chinese"), ("zh-hant", "Traditional Chinese")]
LANGUAGE_COOKIE_AGE = 365 * 86400
LANGUAGE_COOKIE_SAMESITE = "Lax"
# The site's own catalogue is listed too, so that it wins over the library's and makemessages writes there.
LOCALE_PATHS = [PACKAGE.parent / "submissions" / "locale", Path(scoring.__file__).parent / "locale"]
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
own_level = "INFO" if logs.is_structured() else "WARNING"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"own": {"()": logs.Formatter}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "own"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "bs4": {"level": "ERROR"},
        "bakeoff": {"level": own_level},
        "submissions": {"level": own_level},
    },
}

# Files. Truth and runs have no address: views hand them out after asking the visibility rules.
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # Served from where they are installed, with no collectstatic step.
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "bakeoff_site.disk.DurableStorage",
        "OPTIONS": {"location": DATA_DIR / "files", "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if BUCKET := variables.text("BAKEOFF_S3_BUCKET"):
    variables.require({"AWS_ACCESS_KEY_ID": "the bucket's key", "AWS_SECRET_ACCESS_KEY": "that key's secret"})
    if not find_spec("storages"):
        raise ImproperlyConfigured("BAKEOFF_S3_BUCKET needs the extra s3: pip install '.[s3]'")
    STORAGES["default"] = {
        "BACKEND": "bakeoff_site.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": BUCKET,
            "endpoint_url": variables.address("BAKEOFF_S3_ENDPOINT", ["https", "http"]) or None,
            "region_name": variables.text("BAKEOFF_S3_REGION") or "us-east-1",
            "access_key": variables.text("AWS_ACCESS_KEY_ID"),
            "secret_key": variables.text("AWS_SECRET_ACCESS_KEY"),
        },
    }

# Database
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "bakeoff.sqlite3"}
if variables.address("DATABASE_URL", ["postgres", "postgresql", "sqlite"]):
    database = env.db("DATABASE_URL")
if database["ENGINE"].endswith("sqlite3"):
    database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",  # SQLite has no row locks, so each transaction takes the one lock.
        "timeout": 30,
    }
else:
    database["OPTIONS"] = {"connect_timeout": 5} | database.get("OPTIONS", {})
DATABASES = {"default": database | {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}}

# Scoring. Every time-out derives from one, so that soft limit < hard limit < lease < visibility timeout.
SCORING_SECONDS = variables.number("BAKEOFF_SCORING_SECONDS", 60)
CELERY_TASK_SOFT_TIME_LIMIT = SCORING_SECONDS
CELERY_TASK_TIME_LIMIT = SCORING_SECONDS * 1.25
LEASE_SECONDS = SCORING_SECONDS * 1.5
JOB_SECONDS = SCORING_SECONDS * 60
JOB_STEP_SECONDS = SCORING_SECONDS * 5  # A job's lease, which each of its steps renews.
SWEEP_SECONDS = max(1, SCORING_SECONDS / 12)
CELERY_DB_REUSE_MAX = 1000
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
RUNS_QUEUE, BACKGROUND_QUEUE = "runs", "background"
WORKER_BYTES = variables.number("BAKEOFF_WORKER_MB", 4096, least=256) * 2**20
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
counters: dict[str, Any]
figures: dict[str, Any]
if REDIS_URL := variables.address("REDIS_URL", ["redis", "rediss"]):
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "visibility_timeout": SCORING_SECONDS * 3,
        # An upload must not wait for a broker that is down. The sweep sends its message later.
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
    }
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
    figures = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }
    counters = figures
else:
    queue = DATA_DIR / "queue"
    queue.mkdir(mode=0o700, exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "bakeoff_site.folder_broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(queue),
        "data_folder_out": str(queue),
        "control_folder": str(queue / "control"),
        "polling_interval": 0.05,
    }
    # On a polling transport, a worker that reaches its prefetch limit idles for two seconds.
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
    counters = {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / "cache",
    }
    figures = counters | {"LOCATION": DATA_DIR / "figures", "OPTIONS": {"MAX_ENTRIES": 5000}}
CACHES = {
    # allauth's limits on sign-in and sign-up. In the database they are exact, and hold while Redis is down.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sign_in_limits",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
    "counters": counters,
    "figures": figures | {"TIMEOUT": 30 * 86400},
}

# Mail goes to an outbox table, and from there to SMTP if the site has a mail server.
EMAIL_BACKEND = "submissions.domain.mail.outbox.OutboxBackend"
EMAIL_SCHEMES = ["smtp+tls", "smtp+ssl", "smtps", "smtp"]
SMTP = env.email("EMAIL_URL") if variables.address("EMAIL_URL", EMAIL_SCHEMES) else None
DEFAULT_FROM_EMAIL = variables.text("BAKEOFF_EMAIL_FROM") or "bakeoff@localhost"

# Accounts
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_REDIRECT_URL = "home"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if SMTP else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Bakeoff] "
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_USER_DISPLAY = "submissions.web.accounts.display_name"
ACCOUNT_ADAPTER = "submissions.web.accounts.Adapter"
ACCOUNT_CHANGE_EMAIL = True  # One address an account.
MFA_ALLOW_UNVERIFIED_EMAIL = not SMTP
MFA_TOTP_ISSUER = "Bakeoff"
MFA_TOTP_TOLERANCE = 1  # A code that was typed just as it changed still works.
