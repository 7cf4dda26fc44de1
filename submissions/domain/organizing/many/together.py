"""One change to several corpora. It is made to all of them, or refused for all."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from scoring import File
from scoring.refusal import naming
from submissions.domain.corrections import applying, proposals
from submissions.domain.datasets import hidden_truth
from submissions.domain.organizing import corpora as single
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Revision, Split


def latest_data(corpus: Corpus) -> Revision | Edition | None:
    """What has the language, encoding and options that a new proposal starts from."""
    return proposals.pending(corpus) or corpus.edition(Split.TEST)


def describe(organizer: Viewer, corpora: Sequence[Corpus], document: File | None, **about: Any) -> None:
    with hidden_truth.trying(organizer.bakeoff) as holdings:
        for corpus in corpora:
            holdings.describe(str(corpus), about)
            if document:
                holdings.set_guidelines_file(str(corpus), document)
    if document:
        hidden_truth.refuse_former_truth(organizer.bakeoff, document, "guidelines are public")
    with transaction.atomic():
        for corpus in corpora:
            single.store_description(organizer, corpus, document, False, **about)


@transaction.atomic
def propose_options(
    organizer: Viewer, corpora: Sequence[Corpus], changes: Mapping[str, Any], encoding: str | None = None
) -> int:
    """None takes an option away, and one that is not named stays. Returns how many corpora this changes."""
    changed = 0
    for corpus in corpora:
        latest = latest_data(corpus)
        if latest is None:
            continue
        options = {name: value for name, value in (latest.options | changes).items() if value is not None}
        new_encoding = latest.encoding if encoding is None else encoding
        if (options, new_encoding) != (latest.options, latest.encoding):
            with naming(str(corpus)):
                proposals.propose(organizer, corpus, {}, latest.language, new_encoding, options)
            changed += 1
    return changed


@transaction.atomic
def choose_columns(organizer: Viewer, corpora: Sequence[Corpus], columns: list[str]) -> None:
    for corpus in corpora:
        single.choose_columns(organizer, corpus, columns)


@transaction.atomic
def apply(organizer: Viewer, revisions: Sequence[Revision], note: str) -> None:
    """A corpus that teams have never seen gets no note."""
    for revision in revisions:
        with naming(str(revision.corpus)):
            proposals.apply(
                organizer, revision, note if applying.needs_note(organizer, revision.corpus) else ""
            )


@transaction.atomic
def drop(organizer: Viewer, revisions: Sequence[Revision]) -> None:
    for revision in revisions:
        proposals.drop(organizer, revision)


@transaction.atomic
def remove(organizer: Viewer, corpora: Sequence[Corpus]) -> None:
    for corpus in corpora:
        with naming(str(corpus)):
            single.remove(organizer, corpus)
