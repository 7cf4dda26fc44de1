"""The Django project: settings, addresses, the Celery app, WSGI and the process runner."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bakeoff_site.settings")

# After the line above, since Celery looks for Django's settings when an app is made.
from bakeoff_site.celery import app as celery_app

__all__ = ["celery_app"]
