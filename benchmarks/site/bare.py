"""The most that Django can serve: one view that returns 60 KB from memory, with no middleware."""

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import path

BODY = b"x" * 60_000

settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"], MIDDLEWARE=[])
urlpatterns = [path("", lambda request: HttpResponse(BODY))]
application = get_wsgi_application()
