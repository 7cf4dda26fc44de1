"""The tables that a set of migrations makes. They are the site's, and all else in its database is someone else's."""

from collections.abc import Collection

from django.conf import settings
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Model

from submissions.management.database import MigrationName

HISTORY = MigrationRecorder.Migration._meta.db_table
SIGN_IN_LIMITS = str(settings.CACHES["default"]["LOCATION"])  # A migration makes it, without a model.


def columns_by_table(applied: Collection[MigrationName]) -> dict[str, list[str]]:
    state = ProjectState()
    for migration in _in_order(applied):
        state = migration.mutate_state(state, preserve=False)
    models: list[type[Model]] = [
        MigrationRecorder.Migration,
        *state.apps.get_models(include_auto_created=True),
    ]
    return {
        model._meta.db_table: [str(field.column) for field in model._meta.local_fields]
        for model in models
        if not model._meta.proxy
    }


def create(applied: Collection[MigrationName]) -> None:
    """In a database that has none of the tables."""
    plan = [(migration, False) for migration in _in_order(applied)]
    MigrationExecutor(connection).migrate([], plan)


def _in_order(applied: Collection[MigrationName]) -> list[Migration]:
    graph = MigrationLoader(None).graph
    names = dict.fromkeys(name for leaf in graph.leaf_nodes() for name in graph.forwards_plan(leaf))
    recorded = set(applied)
    return [graph.nodes[name] for name in names if recorded.issuperset(graph.nodes[name].replaces or [name])]
