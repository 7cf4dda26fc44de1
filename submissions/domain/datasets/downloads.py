"""The files that a corpus offers, and who has fetched them."""

import codecs
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from django.utils.translation import gettext, gettext_noop

from submissions.domain.common.languages import ENGLISH, deferred, in_language
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer, release_time
from submissions.models import Copy, Corpus, Edition, ExtraFile, Fetch, Role, Split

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
EXTRA_FILES = gettext_noop("Extra files")
KINDS = {(split, role): kind for split, role, kind in OFFERED}
TEST_INPUT = KINDS[Split.TEST, Role.INPUT]
TEST_TRUTH = KINDS[Split.TEST, Role.TRUTH]
ALWAYS_NEEDED = [KINDS[Split.TEST, Role.TRAINING], EXTRA_FILES, TEST_INPUT]
NEEDED_FOR_TEST = [*ALWAYS_NEEDED, KINDS[Split.TEST, Role.SAMPLE]]
NEEDED_BEFORE_TEST = [*ALWAYS_NEEDED, *(kind for split, _, kind in OFFERED if split == Split.DEVELOPMENT)]
SHOWN_LINES = 6
SHOWN_CHARACTERS = 1200  # Of all the lines together, so a file of one line shows more of it.
SHOWN_BYTES = 2**18  # Later lines are not looked for beyond these.


@dataclass(frozen=True)
class OfferedFile:
    """One file in one encoding."""

    key: str  # Names it in its address, as in "test-local-input".
    kind: str  # In English, as in OFFERED.
    copy: Copy

    @property
    def role(self) -> str:
        return self.copy.role

    @property
    def is_local(self) -> bool:
        return self.copy.is_local

    @property
    def title(self) -> str:
        """In English."""
        return in_language(ENGLISH, deferred(lambda: self.shown_title))

    @property
    def shown_title(self) -> str:
        """In the reader's language."""
        title = gettext(self.kind)
        if self.copy.number == 1:
            return title
        return gettext("%(title)s, reference %(number)s") % {"title": title, "number": self.copy.number}

    @property
    def label(self) -> str:
        if not self.copy.is_local:
            return self.shown_title
        return gettext("%(title)s in %(encoding)s") % {"title": self.shown_title, "encoding": self.encoding}

    @property
    def encoding(self) -> str:
        return self.copy.edition.encoding.upper() if self.copy.is_local else "UTF-8"

    @property
    def file_name(self) -> str:
        corpus = self.copy.edition.corpus
        return f"{corpus.slug}-{corpus.task}-{self.key}{PurePosixPath(self.copy.file_name).suffix}"

    def first_lines(self) -> list[str]:
        """Of a copy in UTF-8. A long line is cut, and the rest of the file is not read."""
        with self.copy.open() as stream:
            start = codecs.getincrementaldecoder("utf-8")().decode(stream.read(SHOWN_BYTES))
        lines = start.removesuffix("\n").split("\n", SHOWN_LINES)[:SHOWN_LINES]
        width = SHOWN_CHARACTERS // len(lines)
        return [line[:width] + "…" if len(line) > width else line.removesuffix("\r") for line in lines]

    def __str__(self) -> str:
        return in_language(ENGLISH, deferred(lambda: self.label))


@dataclass(frozen=True)
class OfferedExtraFile:
    """It is handed out as the organizers gave it, so it has one copy and no known encoding."""

    copy: ExtraFile
    role = None
    is_local = False
    encoding = ""

    @property
    def key(self) -> str:
        """It depends on the name alone, so a team that has fetched the file learns of its replacement."""
        return f"extra-{hashlib.sha256(self.copy.file_name.casefold().encode()).hexdigest()[:12]}"

    @property
    def title(self) -> str:
        return in_language(ENGLISH, deferred(lambda: self.label))

    @property
    def label(self) -> str:
        return gettext("Extra file %(name)s") % {"name": self.copy.file_name}

    shown_title = label

    @property
    def file_name(self) -> str:
        corpus = self.copy.corpus
        return f"{corpus.slug}-{corpus.task}-extra-{self.copy.file_name}"

    def __str__(self) -> str:
        return self.title


Offer = OfferedFile | OfferedExtraFile


@dataclass(frozen=True)
class Download:
    """One kind of file, such as the test input, in all its encodings."""

    title: str
    released_at: datetime | None
    files: Sequence[Offer]  # Empty until the viewer may have them: even a size says something of the truth.


@dataclass(frozen=True)
class Listing:
    """A corpus's downloads as a page lists them, with the few that a team needs now apart from the rest."""

    needed: list[Download]
    others: list[Offer]
    outdated: list[Offer]

    @property
    def files(self) -> list[Offer]:
        return [file for download in self.needed for file in download.files] + self.others


def files_of(edition: Edition) -> list[OfferedFile]:
    copies = list(edition.copies.all())
    files = []
    for split, role, kind in OFFERED:
        if split == edition.split:
            files += [OfferedFile(_key(copy), kind, copy) for copy in copies if copy.role == role]
    return files


def offered(viewer: Viewer, corpus: Corpus) -> list[Download]:
    """What the viewer can download now, or will be able to."""
    current_files = _current_files(corpus)
    downloads = []
    for split, role, kind in OFFERED:
        files = [file for file in current_files if file.kind == kind]
        governing_role = released_with(corpus, split, role)
        is_allowed = viewer.may_download(corpus, split, governing_role)
        released_at = release_time(corpus, split, governing_role)
        if files and (is_allowed or released_at):
            downloads.append(Download(kind, released_at, files if is_allowed else []))
        if role == Role.TRAINING:
            downloads += _extra_files(viewer, corpus)
    return downloads


def listing(viewer: Viewer, corpus: Corpus) -> Listing:
    """A team works on the development data until the test input is out. A changed file is always needed."""
    downloads = offered(viewer, corpus)
    changed = outdated(viewer, corpus)
    has_test_input = any(download.files for download in downloads if download.title == TEST_INPUT)
    needed_kinds = NEEDED_FOR_TEST if has_test_input else NEEDED_BEFORE_TEST
    needed, others = [], []
    for download in downloads:
        plain_files = [file for file in download.files if not file.is_local]
        wanted = changed + (plain_files if download.title in needed_kinds else [])
        files = [file for file in download.files if file in wanted]
        others += [file for file in download.files if file not in wanted]
        is_awaited = not download.files and download.title in [*needed_kinds, TEST_TRUTH]
        if files or is_awaited:
            needed.append(Download(download.title, download.released_at, files))
    return Listing(needed, others, changed)


def _extra_files(viewer: Viewer, corpus: Corpus) -> list[Download]:
    files = [OfferedExtraFile(file) for file in corpus.extra_files.all()]
    allowed = files if viewer.may_download_extra_files(corpus) else []
    return [Download(EXTRA_FILES, corpus.bakeoff.training_release, allowed)] if files else []


def released_with(corpus: Corpus, split: Split, role: Role) -> Role:
    """The document ids are in the truth's order, which a shuffled input is there to hide."""
    edition = corpus.edition(split)
    return Role.TRUTH if role == Role.DOCUMENTS and edition and edition.is_rekeyed else role


def available(viewer: Viewer, corpus: Corpus) -> list[Offer]:
    return [file for download in offered(viewer, corpus) for file in download.files]


def note_fetch(viewer: Viewer, corpus: Corpus, files: list[Offer]) -> None:
    if team := viewer.team:
        hashes = {file.key: file.copy.sha256 for file in files}
        Fetch.objects.bulk_create(
            [Fetch(team=team, corpus=corpus, key=key, sha256=sha256) for key, sha256 in hashes.items()],
            update_conflicts=True,
            unique_fields=["team", "corpus", "key"],
            update_fields=["sha256"],
        )
    for file in files:
        if viewer.is_organizer and file.role == Role.TRUTH:
            audit_log.record(viewer, f"Downloaded “{file}” of {corpus}.")


def outdated(viewer: Viewer, corpus: Corpus) -> list[Offer]:
    """The files that have changed since the team last fetched them, in whichever encoding."""
    fetched_hashes = dict(corpus.fetches.filter(team=viewer.team).values_list("key", "sha256"))
    if not fetched_hashes:
        return []
    files = available(viewer, corpus)
    up_to_date = {file.title for file in files if fetched_hashes.get(file.key) == file.copy.sha256}
    # The new edition may lack a local copy, so the UTF-8 one stands for both.
    fetched_keys = {key.replace("local-", "") for key in fetched_hashes}
    return [file for file in files if file.key in fetched_keys and file.title not in up_to_date]


def checksums(viewer: Viewer, corpus: Corpus) -> str:
    """In the format that `sha256sum --check` reads."""
    return "".join(f"{file.copy.sha256}  {file.file_name}\n" for file in available(viewer, corpus))


def _current_files(corpus: Corpus) -> list[OfferedFile]:
    files = []
    for split in Split:
        if edition := corpus.edition(split):
            files += files_of(edition)
    return files


def _key(copy: Copy) -> str:
    words = []
    if copy.role != Role.TRAINING:
        words.append(copy.edition.split)
    if copy.is_local:
        words.append("local")
    words.append(copy.role)
    if copy.number > 1:
        words.append(str(copy.number))
    return "-".join(words)
