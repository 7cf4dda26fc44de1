"""The JSON API, under /api/v1/."""

from ninja import NinjaAPI

from submissions.api import results

api = NinjaAPI(title="Bakeoff", version="1", urls_namespace="api")
api.add_router("", results.router)
