"""The site's own settings, with little patience for a transfer that stands still."""

from bakeoff_site.settings import *  # noqa: F403

IDLE_SECONDS = 4
