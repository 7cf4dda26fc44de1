"""The database's schema follows the models."""

from django.core.management import call_command


def test_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
