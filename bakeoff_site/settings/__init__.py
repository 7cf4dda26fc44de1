"""Settings, from the environment, in a file a subject. docs/operators.md lists the variables."""

# ruff: noqa: F403
from bakeoff_site.settings.accounts import *
from bakeoff_site.settings.folders import *
from bakeoff_site.settings.limits import *
from bakeoff_site.settings.log_lines import *
from bakeoff_site.settings.pages import *
from bakeoff_site.settings.security import *
from bakeoff_site.settings.storage import *
from bakeoff_site.settings.workers import *
