from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()
# Otherwise the first visitor of each process waits for the views to be imported.
import_module(settings.ROOT_URLCONF)
