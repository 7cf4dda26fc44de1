"""What granian serves."""

from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string
from granian.rsgi import Scope, impl

from bakeoff_site import wsgi  # noqa: F401 - It sets Django up.
from bakeoff_site.front import allocator
from bakeoff_site.front.server import Front

allocator.keep_little()
application = Front(import_string(settings.WEB_HANDLER)())


class _LeavingOpen(impl.SyncRSGIApp):
    """Granian's own class ends a request when its thread returns, and ours may go on without a thread.

    Its class for asyncio allows that, but passes every request through three threads, which slows kept pages by
    a fifth or more.
    """

    def on_request(self, proto: Any, scope: Scope) -> None:
        try:
            application(scope, proto)
        except Exception:
            proto.close()
            raise


impl.SyncRSGIApp = _LeavingOpen  # type: ignore[misc]
