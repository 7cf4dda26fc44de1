"""What granian serves."""

from django.conf import settings
from django.utils.module_loading import import_string

from bakeoff_site import wsgi  # noqa: F401 - It sets Django up.
from bakeoff_site.front.server import Front

application = Front(import_string(settings.WEB_HANDLER)())
