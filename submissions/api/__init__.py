"""The JSON API, under /api/v1/. It calls the same domain functions as the pages."""

from typing import Any

from ninja import NinjaAPI, Swagger
from ninja.openapi.schema import OpenAPISchema

from submissions.api import (
    access,
    bakeoffs,
    boards,
    corpora,
    entries,
    errors,
    moves,
    organizer,
    questions,
    results,
    runs,
    team,
    uploads,
)


class Api(NinjaAPI):
    _schema: OpenAPISchema | None = None

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """It is made once, since anyone may ask for it and it takes a fifth of a second."""
        if self._schema is None:
            self._schema = super().get_openapi_schema(**options)
        return self._schema


api = Api(
    title="Bakeoff",
    version="1",
    description="Make a token on your account's page, and send it as `Authorization: Bearer TOKEN`. "
    "What the public can see needs none. Lists take `limit` and `offset`.",
    urls_namespace="api",
    docs=Swagger({"validatorUrl": None}),  # Or the page would send the schema to another host.
    auth=access.TOKEN,
)
errors.install(api)
for module in (bakeoffs, corpora, team, entries, runs, uploads, questions, results, moves, boards, organizer):
    tag = module.__name__.removeprefix("submissions.api.")
    api.add_router("", module.router, tags=[tag])
