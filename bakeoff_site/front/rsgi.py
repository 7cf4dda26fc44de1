"""What granian serves."""

from bakeoff_site import wsgi  # It loads the models, which the next line needs.
from bakeoff_site.front.server import Front

application = Front(wsgi.application)
