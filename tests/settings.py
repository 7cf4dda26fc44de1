"""The site's own settings, on a throw-away data folder and away from any real server."""

import atexit
import os
import shutil
import tempfile

os.environ["BAKEOFF_DATA"] = tempfile.mkdtemp(prefix="bakeoff-tests-")
atexit.register(shutil.rmtree, os.environ["BAKEOFF_DATA"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
    os.environ[name] = os.environ.get(f"BAKEOFF_TEST_{name}", "")

from bakeoff_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each test client would begin by listing every static file.
if not os.environ["DATABASE_URL"]:
    # On disk, so that threads lock each other out as they do on a real site.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # noqa: F405
