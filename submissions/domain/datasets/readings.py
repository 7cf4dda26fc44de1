"""How a truth was read, kept so that organizers can see it and choose its fields' roles."""

from dataclasses import asdict

from scoring import Refusal
from scoring.reading import Field, Reading, first_lines
from scoring.refusal import Unsettled
from submissions.domain.datasets.sources import Sources
from submissions.models import Revision, Role

UNREAD = "Not recognised"


def keep(revision: Revision, sources: Sources) -> None:
    """It refuses nothing, so that the page can show the file beside whatever is refused later."""
    reading = _attempt(sources)
    Revision.objects.filter(pk=revision.pk).update(reading=asdict(reading) if reading else None)


def _attempt(sources: Sources) -> Reading | None:
    try:
        texts = sources.texts()
    except Refusal:
        return None
    try:
        return sources.reading(texts)
    except Refusal as refusal:
        needs_separator = isinstance(refusal, Unsettled) and refusal.option == "separator"
        options = ["separator"] if needs_separator or "separator" in sources.options else []
        rows = [[line] for line in first_lines(texts[Role.TRUTH][0].content)]
        return Reading.of_rows(UNREAD, [Field("1", [])], rows, options)
