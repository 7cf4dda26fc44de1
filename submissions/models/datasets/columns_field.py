"""An edition's columns. With one for each of 2,000 classes they take megabytes, so all requests share them."""

import json
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from django.db import models

from scoring.tasks.base import Metric

FEWEST_SHARED_CHARACTERS = 20_000


class SharedColumns(list[dict[str, Any]]):
    """Nothing may alter them."""

    @cached_property
    def metrics(self) -> list[Metric]:
        return [Metric(**column) for column in self]


class ColumnsField(models.JSONField):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        if isinstance(value, str) and len(value) >= FEWEST_SHARED_CHARACTERS:
            return _shared(value)
        return super().from_db_value(value, expression, connection)

    def deconstruct(self) -> tuple[str, str, Sequence[Any], dict[str, Any]]:
        """To migrations it is plain JSON."""
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options


@lru_cache(8)
def _shared(text: str) -> SharedColumns:
    return SharedColumns(json.loads(text))
