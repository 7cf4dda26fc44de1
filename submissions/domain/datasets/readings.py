"""How a truth was read, kept so that organizers can see it and choose its fields' roles."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from scoring import Refusal
from scoring.formats.records.roles import MEANINGS
from scoring.reading import Field, Reading, first_lines
from scoring.refusal import Unsettled
from submissions.domain.caching import by_content
from submissions.domain.datasets.sources import Sources
from submissions.models import Corpus, Edition, Revision, Role
from submissions.models.stored_file import Damaged

UNREAD = "Not recognised"
READ_ROLES = {Role.TRUTH, Role.SOURCE, Role.SCORER}


def keep(revision: Revision, sources: Sources) -> None:
    """It refuses nothing, so that the page can show the file beside whatever is refused later."""
    reading = _attempt(sources)
    Revision.objects.filter(pk=revision.pk).update(reading=asdict(reading) if reading else None)


def of_revision(revision: Revision) -> Reading | None:
    """That of its test truth. None until the worker has read it, and for a file that is no text."""
    return _restored(revision.reading) if revision.reading else None


def of_edition(edition: Edition) -> Reading | None:
    """An edition that was stored without one is read again."""
    if edition.reading:
        return _restored(edition.reading)
    try:
        return by_content.get_or_compute(
            lambda: _attempt(Sources.of(edition)), "reading", edition.fingerprint
        )
    except Damaged:
        return None


def roles_among(corpus: Corpus, options: Mapping[str, Any]) -> dict[str, Any]:
    """A task's own option of the same name is no role."""
    task_options = corpus.task_class.option_meanings()
    return {name: value for name, value in options.items() if name in MEANINGS and name not in task_options}


def _restored(stored: Mapping[str, Any]) -> Reading:
    fields = [Field(**field) for field in stored["fields"]]
    return Reading(stored["layout"], fields, stored["rows"], stored["options"])


def _attempt(sources: Sources) -> Reading | None:
    needed_files = [(role, file) for role, file in sources.files if role in READ_ROLES]
    try:
        texts = replace(sources, files=needed_files).texts()
    except Refusal:
        return None
    try:
        return sources.reading(texts)
    except Refusal as refusal:
        # A role that was set may be the cause, so each can be taken back.
        unsettled = refusal.option if isinstance(refusal, Unsettled) else None
        options = [name for name in MEANINGS if name in sources.options or name == unsettled]
        rows = [[line] for line in first_lines(texts[Role.TRUTH][0].content)]
        return Reading.of_rows(UNREAD, [Field("1", [])], rows, options)
