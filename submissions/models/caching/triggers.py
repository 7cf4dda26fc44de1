"""The database's triggers, which renew a stamp in the transaction of any write, whatever code or console makes it.

They are made from the models after each `migrate`, so a new table is watched unless it is named here.
"""

import hashlib
import uuid
from collections.abc import Iterator
from typing import Any

from django.apps import AppConfig, apps
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate, pre_migrate
from django.dispatch import receiver

from submissions.models.caching import scopes
from submissions.models.caching.stamp import WATCHING, Stamp

APP = "submissions"
PREFIX = "stamp_"
# These models are written often, and no cached value depends on them. A test checks that.
UNWATCHED = {
    "analysis",
    "analysisblock",
    "answerfile",
    "custody",
    "exposure",
    "fetch",
    "heldfile",
    "inquiry",
    "job",
    "listedfile",
    "logentry",
    "mail",
    "membership",
    "preference",
    "remainder",
    "roundmail",
    "sending",
    "signup",
    "stamp",
    "token",
    "upload",
    "uploadpart",
    "use",
}
RECORDS_BY_EVENT = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}

# On PostgreSQL, updating one stamp again and again in a transaction gets slower each time. So only the first write
# renews the stamp. Every write renews a setting of that transaction, which is read as part of the token.
# A setting's name cannot hold a space or a round's hyphen.
SETTING = "'bakeoff.scope_' || encode(convert_to({}, 'UTF8'), 'hex')"
TOKEN = {"postgresql": f"concat(token, current_setting({SETTING.format('scope')}, true))", "sqlite": "token"}
# On PostgreSQL a writer skips a stamp that another has locked, and adds one if none is free. So no writer waits
# for another, and a scope has at most as many stamps as it ever had writers at once.
RENEW = {
    "postgresql": f"""
        DECLARE changed text := {{scope}}; setting text := {SETTING.format("changed")}; BEGIN
            IF coalesce(current_setting(setting, true), '') = '' THEN
                UPDATE submissions_stamp SET token = gen_random_uuid()
                WHERE id = (SELECT id FROM submissions_stamp WHERE scope = changed LIMIT 1 FOR UPDATE SKIP LOCKED);
                IF NOT FOUND THEN
                    INSERT INTO submissions_stamp (scope, token) VALUES (changed, gen_random_uuid());
                END IF;
            END IF;
            PERFORM set_config(setting, gen_random_uuid()::text, true);
        END;
    """,
    "sqlite": """
        DELETE FROM submissions_stamp WHERE scope = {scope};
        INSERT INTO submissions_stamp (scope, token) VALUES ({scope}, hex(randomblob(16)));
    """,
}
CREATE = {
    "postgresql": [
        "CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} RETURN NULL; END $$",
        "CREATE TRIGGER {name} AFTER {event} ON {table} FOR EACH ROW EXECUTE FUNCTION {name}()",
    ],
    "sqlite": ["CREATE TRIGGER {name} AFTER {event} ON {table} BEGIN {body} END"],
}
TRIGGERS = {
    "postgresql": "SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)",
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
}
FUNCTIONS = (
    "SELECT proname FROM pg_proc WHERE pg_function_is_visible(oid) AND prorettype = 'trigger'::regtype"
)


def watched_tables() -> dict[str, str]:
    """The name of each table that has triggers, with its model's name."""
    models = apps.get_app_config(APP).get_models(include_auto_created=True)
    model_names = {model._meta.db_table: str(model._meta.model_name) for model in models}
    return {table: name for table, name in model_names.items() if name not in UNWATCHED}


def install() -> None:
    """Each trigger has its own transaction, since locking all tables at once could deadlock with a running site."""
    wanted = dict(_definitions())
    if _names(TRIGGERS[connection.vendor]) != wanted.keys():
        remove()
        for statements in wanted.values():
            with transaction.atomic(), connection.cursor() as cursor:
                for statement in statements:
                    cursor.execute(statement)
    if not Stamp.objects.filter(scope=WATCHING).exists():
        Stamp.objects.create(scope=WATCHING, token=str(uuid.uuid4()))


def remove() -> None:
    if Stamp._meta.db_table in connection.introspection.table_names():
        Stamp.objects.filter(scope=WATCHING).delete()
    with connection.cursor() as cursor:
        for statement in removal():
            cursor.execute(statement)


def removal() -> list[str]:
    """The SQL that drops the triggers. On PostgreSQL it drops their functions, which would outlive the tables."""
    if connection.vendor == "postgresql":
        return [f"DROP FUNCTION {name} CASCADE" for name in _names(FUNCTIONS)]
    return [f"DROP TRIGGER {name}" for name in _names(TRIGGERS[connection.vendor])]


@receiver(pre_migrate)
def _before_migrating(app_config: AppConfig, plan: list[Any], **_: Any) -> None:
    """SQLite alters a table by copying it, which loses its triggers and breaks those that name it."""
    if app_config.label == APP and plan:
        remove()


@receiver(post_migrate)
def _after_migrating(app_config: AppConfig, **_: Any) -> None:
    if app_config.label == APP:
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes(APP)):
            install()


def _definitions() -> Iterator[tuple[str, list[str]]]:
    """A trigger's name has the hash of its text, so one that is out of date shows by its name."""
    for table, model in watched_tables().items():
        for event, records in RECORDS_BY_EVENT.items():
            changed = [scopes.of_write(apps.get_model(APP, model), event, record) for record in records]
            body = "".join(RENEW[connection.vendor].format(scope=scope) for scope in dict.fromkeys(changed))
            digest = hashlib.sha256(repr((CREATE, table, body)).encode()).hexdigest()[:8]
            name = f"{PREFIX}{digest}_{event.lower()}_{model[:30]}"
            parts = {"name": name, "event": event, "table": table, "body": body}
            yield name, [statement.format(**parts) for statement in CREATE[connection.vendor]]


def _names(query: str) -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}
