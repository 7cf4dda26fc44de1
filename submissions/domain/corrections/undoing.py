"""Going back to the data that a correction replaced. That is a correction too, with its preview and its note."""

from datetime import datetime

from django.db.models import Max

from scoring import File, Refusal
from submissions.domain.corrections import proposals
from submissions.domain.datasets import reproducing
from submissions.domain.datasets.sources import SLOTS, Slot
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Revision, Split


def last_replacement(corpus: Corpus) -> datetime | None:
    replaced = corpus.editions.filter(is_current=False)
    replaced_at: datetime | None = replaced.aggregate(at=Max("replaced_at"))["at"]
    return replaced_at


def propose(organizer: Viewer, corpus: Corpus) -> Revision:
    """A split that the last correction left alone stays as it is."""
    replaced_at = last_replacement(corpus)
    if replaced_at is None:
        raise Refusal("No earlier data is on record.")
    if proposals.pending(corpus):
        raise Refusal("Another proposal is waiting. Apply it or drop it first.")
    earlier = list(corpus.editions.filter(is_current=False, replaced_at=replaced_at).order_by("pk"))
    by_split = {edition.split: edition for edition in earlier}
    files: dict[Slot, list[File]] = {}
    for split, role in SLOTS:
        if split in by_split:
            files[split, role] = [file.read() for file in by_split[split].files.filter(role=role)]
    edition = earlier[-1]  # The splits share their language, encoding and options.
    language, options = edition.language, edition.options
    test = by_split.get(Split.TEST) or corpus.edition(Split.TEST)
    if test and test.ranking.is_rating:  # This is the one option that the development data does not share.
        options = options | {"rank_by": test.options["rank_by"]}
    current = corpus.edition(edition.split)
    if current and edition.is_outdated:
        language = reproducing.known_language(language)
        # An upgrade has come between, and may have set roles to keep the input as it is.
        roles = reproducing.role_names(corpus.task)
        options = {role: value for role, value in current.options.items() if role in roles} | options
    return proposals.propose(organizer, corpus, files, language, edition.encoding, options)
