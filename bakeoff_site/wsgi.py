from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

from bakeoff_site import connection_pool

application = get_wsgi_application()
if connection.vendor == "postgresql":
    connection_pool.start()
# Otherwise the first visitor of each process waits for the views to be imported.
import_module(settings.ROOT_URLCONF)
