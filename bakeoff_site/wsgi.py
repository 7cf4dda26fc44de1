from importlib import import_module
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

from bakeoff_site.connection_pool import pooled

application: WSGIApplication = get_wsgi_application()
if connection.vendor == "postgresql":
    application = pooled(application)
# Otherwise the first visitor of each process waits for the views to be imported.
import_module(settings.ROOT_URLCONF)
