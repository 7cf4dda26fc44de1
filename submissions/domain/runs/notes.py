"""Public notes on runs."""

from submissions.domain.common.languages import ENGLISH, in_language, offered
from submissions.models import Run


def add(run: Run, text: str) -> None:
    """Deferred text is stored in every language, so that each reader gets their own."""
    versions = {language: in_language(language, text) for language in offered()}
    run.notes.create(text=versions.pop(ENGLISH), translations=versions)
