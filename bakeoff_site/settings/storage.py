"""The stored files, the database and the caches."""

from importlib.util import find_spec
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from bakeoff_site import variables
from bakeoff_site.services import addresses
from bakeoff_site.settings.folders import DATA_DIR

# Truth and runs have no web address: views hand them out after asking the visibility rules.
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "bakeoff_site.disk.DurableStorage",
        "OPTIONS": {"location": DATA_DIR / "files", "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
BUCKET = variables.text("BAKEOFF_S3_BUCKET")
if variables.text("BAKEOFF_S3_ENDPOINT"):  # Otherwise each machine would keep files on its own disk.
    variables.require({"BAKEOFF_S3_BUCKET": "the bucket's name, which BAKEOFF_S3_ENDPOINT needs"})
if "/" in BUCKET:
    raise ImproperlyConfigured(
        "BAKEOFF_S3_BUCKET must be the bucket's name alone. A server's address goes in BAKEOFF_S3_ENDPOINT."
    )
if BUCKET:
    variables.require({"AWS_ACCESS_KEY_ID": "the bucket's key", "AWS_SECRET_ACCESS_KEY": "that key's secret"})
    if not find_spec("boto3"):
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

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "bakeoff.sqlite3"}
if database_url := variables.address("DATABASE_URL", ["postgres", "postgresql", "sqlite"]):
    database = environ.Env.db_url_config(database_url)
if database["ENGINE"].endswith("sqlite3"):
    database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",  # SQLite has no row locks, so each transaction takes the one lock.
        "timeout": 30,
    }
else:
    database["ENGINE"] = "bakeoff_site.services.postgresql"
    database["OPTIONS"] = {"connect_timeout": 5} | database.get("OPTIONS", {})
DATABASES = {"default": database | {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}}

REDIS_URL = addresses.redis_url()
counters: dict[str, Any]
figures: dict[str, Any]
if REDIS_URL:
    figures = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }
    counters = figures
else:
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
