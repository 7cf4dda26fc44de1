"""What granian serves."""

from bakeoff_site import wsgi
from bakeoff_site.front.server import Front

application = Front(wsgi.application)
