import ast
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder

from submissions import migrations

pytestmark = pytest.mark.django_db


def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)


def test_no_migration_imports_the_domain():
    """The domain works on today's tables, which an early migration does not have."""
    imported = set()
    for path in Path(migrations.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported.add(ast.unparse(node))
    assert imported
    assert [statement for statement in imported if "domain" in statement] == []


@pytest.mark.parametrize(
    "command", [["migrate"], ["administrator"], ["load", "any.toml"], ["serve"]], ids=str
)
def test_a_database_from_before_the_first_release_is_refused(command):
    later = MigrationRecorder.Migration.objects.filter(app="submissions")
    later.exclude(name__in=["0001_initial", "0002_organizing"]).delete()
    with pytest.raises(CommandError, match=r"made before Bakeoff 0\.1\.0"):
        call_command(*command)
