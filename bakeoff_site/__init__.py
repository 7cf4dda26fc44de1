"""The Django project: settings, addresses, the Celery app, WSGI and the process runner."""

import os
import sys

# Python was told to leave the current folder off its path, and the web server puts it first all the same.
# Someone's scoring.py there would replace our package.
if sys.flags.safe_path and os.path.dirname(__path__[0]) != os.getcwd():
    sys.path.sort(key=lambda folder: os.path.abspath(folder) == os.getcwd())

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bakeoff_site.settings")

# After the line above, since Celery looks for Django's settings when an app is made.
from bakeoff_site.celery import app as celery_app

__all__ = ["celery_app"]
