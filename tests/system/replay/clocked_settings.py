"""The site's own settings, with a clock that a test sets for every process by writing a file."""

import os
from datetime import datetime
from pathlib import Path

from django.utils import timezone

from bakeoff_site.settings import *  # noqa: F403


def read_clock():
    return datetime.fromisoformat(Path(os.environ["CLOCK_FILE"]).read_text())


timezone.now = read_clock

SESSION_COOKIE_AGE = 365 * 86400  # The clock jumps by months.
# Dozens of people sign up from one address within a minute.
ACCOUNT_RATE_LIMITS = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
