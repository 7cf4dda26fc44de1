"""A corpus's `documents` file: one document id a sentence."""

from scoring.arrays import Ints, intern
from scoring.messages import gettext as _
from scoring.messages import ngettext, paragraph
from scoring.refusal import Refusal


def read(text: str, sentences: int) -> Ints:
    ids = [line.strip() for line in text.split("\n") if line.strip()]
    if len(ids) == sentences:
        return intern(ids)[0]
    if len(ids) == 1:
        counts = _("The file has 1 id and the truth has {sentences:,} sentences.").format(sentences=sentences)
    else:
        counts = ngettext(
            "The file has {ids:,} ids and the truth has {count:,} sentence.",
            "The file has {ids:,} ids and the truth has {count:,} sentences.",
            sentences,
        ).format(ids=len(ids), count=sentences)
    raise Refusal(paragraph(counts, _("It needs one document id for each sentence, and no header.")))
