from django.core.wsgi import get_wsgi_application
from django.db import connection

from bakeoff_site import connection_pool, warming

application = get_wsgi_application()
if connection.vendor == "postgresql":
    connection_pool.start()
warming.warm_up()
