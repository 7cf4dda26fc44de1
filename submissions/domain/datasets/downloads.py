"""The files that a corpus offers, and who has fetched them."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from django.utils.translation import gettext, gettext_noop

from submissions.domain.common.languages import ENGLISH, deferred, in_language
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer, release_time
from submissions.models import Copy, Corpus, Edition, Fetch, Role, Split

OFFERED = [
    (Split.TEST, Role.TRAINING, gettext_noop("Training data")),
    (Split.DEVELOPMENT, Role.INPUT, gettext_noop("Development input")),
    (Split.DEVELOPMENT, Role.SAMPLE, gettext_noop("Sample run on the development input")),
    (Split.DEVELOPMENT, Role.TRUTH, gettext_noop("Development truth")),
    (Split.TEST, Role.INPUT, gettext_noop("Test input")),
    (Split.TEST, Role.SAMPLE, gettext_noop("Sample run on the test input")),
    (Split.TEST, Role.DOCUMENTS, gettext_noop("Document ids of the test input")),
    (Split.TEST, Role.TRUTH, gettext_noop("Test truth")),
]


@dataclass(frozen=True)
class OfferedFile:
    """One copy, under the key in its address."""

    key: str
    kind: str  # In English, as in OFFERED.
    copy: Copy

    @property
    def title(self) -> str:
        """In English."""
        return in_language(ENGLISH, deferred(lambda: self.shown_title))

    @property
    def shown_title(self) -> str:
        names = {"title": gettext(self.kind), "number": self.copy.number}
        return (
            gettext("%(title)s, reference %(number)s") % names if self.copy.number > 1 else gettext(self.kind)
        )

    @property
    def label(self) -> str:
        names = {"title": self.shown_title, "encoding": self.encoding}
        return gettext("%(title)s in %(encoding)s") % names if self.copy.is_local else self.shown_title

    @property
    def encoding(self) -> str:
        return self.copy.edition.encoding.upper() if self.copy.is_local else "UTF-8"

    @property
    def file_name(self) -> str:
        corpus = self.copy.edition.corpus
        return f"{corpus.slug}-{corpus.task}-{self.key}{PurePosixPath(self.copy.file_name).suffix}"

    def __str__(self) -> str:
        return in_language(ENGLISH, deferred(lambda: self.label))


@dataclass(frozen=True)
class Download:
    title: str
    released_at: datetime | None
    files: list[OfferedFile]  # Empty until the viewer may have them: even a size says something of the truth.


def files_of(edition: Edition) -> list[OfferedFile]:
    return [
        _offer(copy, title)
        for split, role, title in OFFERED
        for copy in edition.copies.all()
        if (edition.split, copy.role) == (split, role)
    ]


def offered(viewer: Viewer, corpus: Corpus) -> list[Download]:
    """What the viewer can download now, or will be able to."""
    offers = _current(corpus)
    downloads = []
    for split, role, title in OFFERED:
        own = [offer for offer in offers if (offer.copy.edition.split, offer.copy.role) == (split, role)]
        allowed, released_at = viewer.may_download(corpus, split, role), release_time(corpus, split, role)
        if own and (allowed or released_at):
            downloads.append(Download(title, released_at, own if allowed else []))
    return downloads


def available(viewer: Viewer, corpus: Corpus) -> list[OfferedFile]:
    return [offer for download in offered(viewer, corpus) for offer in download.files]


def note_fetch(viewer: Viewer, corpus: Corpus, offer: OfferedFile) -> None:
    if viewer.team:
        Fetch.objects.update_or_create(
            team=viewer.team, corpus=corpus, key=offer.key, defaults={"sha256": offer.copy.sha256}
        )
    if viewer.is_organizer and offer.copy.role == Role.TRUTH:
        audit_log.record(viewer, f"Downloaded “{offer}” of {corpus}.")


def outdated(viewer: Viewer, corpus: Corpus) -> list[OfferedFile]:
    """The files that have changed since the team last fetched them, in whichever encoding."""
    fetched = dict(corpus.fetches.filter(team=viewer.team).values_list("key", "sha256"))
    offers = available(viewer, corpus) if fetched else []
    renewed = {offer.title for offer in offers if fetched.get(offer.key) == offer.copy.sha256}
    # A local copy may be gone from the new edition, so the UTF-8 one stands for both.
    wanted = {key.replace("local-", "") for key in fetched}
    return [offer for offer in offers if offer.key in wanted and offer.title not in renewed]


def checksums(viewer: Viewer, corpus: Corpus) -> str:
    """In the format that `sha256sum --check` reads."""
    return "".join(f"{offer.copy.sha256}  {offer.file_name}\n" for offer in available(viewer, corpus))


def _current(corpus: Corpus) -> list[OfferedFile]:
    return [offer for split in Split if (edition := corpus.edition(split)) for offer in files_of(edition)]


def _offer(copy: Copy, title: str) -> OfferedFile:
    split = "" if copy.role == Role.TRAINING else f"{copy.edition.split}-"
    key = f"{split}{'local-' * copy.is_local}{copy.role}"
    if copy.number > 1:
        key = f"{key}-{copy.number}"
    return OfferedFile(key, title, copy)
