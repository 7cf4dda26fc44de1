"""The Django project: settings, addresses, the Celery app, WSGI and the process runner."""

import os
import sys

# Python was told to leave the current folder off its path, and the web server puts it first all the same.
# Someone's scoring.py there would replace our package.
if sys.flags.safe_path and os.path.abspath(sys.path[0]) == os.getcwd():
    sys.path.append(sys.path.pop(0))

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bakeoff_site.settings")

# After the line above, since Celery looks for Django's settings when an app is made.
from bakeoff_site.celery import app as celery_app

__all__ = ["celery_app"]
