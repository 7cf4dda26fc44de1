"""The Django project: settings, addresses, the Celery app, WSGI and the process runner."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bakeoff_site.settings")
