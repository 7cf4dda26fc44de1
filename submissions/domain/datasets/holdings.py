"""A bakeoff's truths and all that teams or the public get, as they are or as a change would leave them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from scoring import File
from scoring.tasks import find_task
from submissions.domain.datasets.editions import Draft
from submissions.domain.datasets.sources import Sources
from submissions.models import (
    Announcement,
    Bakeoff,
    Corpus,
    Edition,
    ExtraFile,
    GuidelinesFile,
    Inquiry,
    Page,
    Role,
    Split,
    StoredFile,
)
from submissions.models.stored_file import digest, short_name

CORPUS_TEXTS = ("guidelines", "licence")
BAKEOFF_TEXTS = ("description", "rules")
EXTRA = "extra"  # The role of an extra file, which belongs to no edition.
HANDED_OUT = {
    Role.TRAINING: "the training data",
    Role.TRUTH: "the {split} truth",
    Role.INPUT: "the {split} input",
    Role.SAMPLE: "the sample run on the {split} input",
    Role.DOCUMENTS: "the list of document ids",
}


@dataclass(frozen=True)
class Content:
    """A file or a text, which is read only if it must be."""

    name: str  # Empty for a text.
    sha256: str
    read: Callable[[], File] = field(compare=False)

    @classmethod
    def of(cls, file: File | StoredFile) -> "Content":
        if isinstance(file, File):
            return cls(short_name(file), digest(file), lambda: file)
        return cls(file.file_name, file.sha256, file.read)


@dataclass(frozen=True)
class SplitData:
    """An edition or a draft."""

    corpus: str
    split: str
    fingerprint: str
    settings: Sources = field(compare=False)  # Without its files.
    files: list[tuple[str, Content]] = field(compare=False)

    @classmethod
    def of(cls, corpus: str, split: str, data: Edition | Draft) -> "SplitData":
        files: list[tuple[str, Content]]
        if isinstance(data, Draft):
            files = [(role, Content.of(file)) for role, file in data.sources.files + data.derived]
            return cls(corpus, split, data.fingerprint, replace(data.sources, files=[]), files)
        files = [(file.role, Content.of(file)) for file in data.files.all()]
        settings = Sources(data.corpus.task, data.language, data.encoding, data.options, [])
        return cls(corpus, split, data.fingerprint, settings, files)

    @property
    def place(self) -> str:
        return self.place_of(Role.TRUTH)

    def place_of(self, role: Role) -> str:
        return f"{HANDED_OUT[role].format(split=self.split)} of {self.corpus}"

    def files_in(self, role: Role) -> list[Content]:
        return [file for file_role, file in self.files if file_role == role]


class Handout(NamedTuple):
    place: str  # Such as "the training data of ws/news".
    file: Content
    role: str | None = None  # None for what is public.
    encoding: str = ""


class Pair(NamedTuple):
    truth: SplitData
    handout: Handout


@dataclass
class Holdings:
    data: dict[str, list[SplitData]] = field(default_factory=dict)  # By corpus.
    withholding: set[str] = field(default_factory=set)  # The corpora whose development truth is hidden.
    public: dict[str, Content] = field(default_factory=dict)  # By place.
    extra_files: dict[str, list[Content]] = field(default_factory=dict)  # By corpus.

    @classmethod
    def of(cls, bakeoff: Bakeoff | None) -> "Holdings":
        """What is in force."""
        holdings = cls()
        if bakeoff is None:
            return holdings
        current = Edition.objects.filter(corpus__bakeoff=bakeoff, is_current=True).order_by("pk")
        for edition in current.select_related("corpus").prefetch_related("files"):
            name = str(edition.corpus)
            holdings.data.setdefault(name, []).append(SplitData.of(name, edition.split, edition))
        for corpus in Corpus.objects.filter(bakeoff=bakeoff):
            about = {name: getattr(corpus, name) for name in (*CORPUS_TEXTS, "withhold_development")}
            holdings.describe(str(corpus), about)
        for document in GuidelinesFile.objects.filter(corpus__bakeoff=bakeoff).select_related("corpus"):
            holdings.set_guidelines_file(str(document.corpus), document)
        for file in ExtraFile.objects.filter(corpus__bakeoff=bakeoff).select_related("corpus"):
            holdings.extra_files.setdefault(str(file.corpus), []).append(Content.of(file))
        holdings.set_settings({name: getattr(bakeoff, name) for name in BAKEOFF_TEXTS})
        for page in Page.objects.filter(bakeoff=bakeoff):
            holdings.set_page(page.slug, page.body)
        for announcement in Announcement.objects.filter(bakeoff=bakeoff):
            holdings.set_announcement(announcement.title, announcement.body)
        for inquiry in bakeoff.inquiries.exclude(answered_at=None).select_related("team"):
            holdings.set_answer(inquiry)
        return holdings

    def copy(self) -> "Holdings":
        return Holdings(dict(self.data), set(self.withholding), dict(self.public), dict(self.extra_files))

    def set_data(self, corpus: str, splits: Mapping[Split, Edition | Draft]) -> None:
        self.data[corpus] = [SplitData.of(corpus, split, data) for split, data in splits.items()]

    def describe(self, corpus: str, about: Mapping[str, Any]) -> None:
        """What `about` leaves out stays."""
        for name in about.keys() & CORPUS_TEXTS:
            self._set_text(f"the {name} text of {corpus}", about[name])
        if about.get("withhold_development"):
            self.withholding.add(corpus)
        elif "withhold_development" in about:
            self.withholding.discard(corpus)

    def set_guidelines_file(self, corpus: str, document: File | StoredFile | None) -> None:
        self._set_public(f"the guidelines file of {corpus}", document)

    def set_extra_files(self, corpus: str, files: Sequence[File]) -> None:
        self.extra_files[corpus] = [Content.of(file) for file in files]

    def set_settings(self, settings: Mapping[str, Any]) -> None:
        for name in settings.keys() & BAKEOFF_TEXTS:
            self._set_text(f"the text of the bakeoff's {name}", settings[name])

    def set_page(self, slug: str, body: str) -> None:
        self._set_text(f"the page “{slug}”", body)

    def set_announcement(self, title: str, body: str) -> None:
        self._set_text(f"the announcement “{title}”", body)

    def set_answer(self, inquiry: Inquiry) -> None:
        public_text = inquiry.public_text if inquiry.published_at else ""
        self._set_text(f"the answer to the {inquiry}", inquiry.answer)
        self._set_text(f"the public wording of the {inquiry}", public_text)

    def all_pairs(self) -> list[Pair]:
        """With development truths on both sides, since withholding one must not wait for a search."""
        handouts = list(dict.fromkeys(self._handouts()))
        return [
            Pair(truth, handout)
            for truth in self._splits()
            for handout in handouts
            if handout.place != truth.place
        ]

    def hidden(self) -> list[SplitData]:
        return [
            data for data in self._splits() if data.split == Split.TEST or data.corpus in self.withholding
        ]

    def guarded_pairs(self) -> list[Pair]:
        """Each hidden truth, with each file that someone gets."""
        hidden = {data.place for data in self.hidden()}
        return [
            pair
            for pair in self.all_pairs()
            if pair.truth.place in hidden and pair.handout.place not in hidden
        ]

    def _splits(self) -> list[SplitData]:
        return [data for splits in self.data.values() for data in splits]

    def _handouts(self) -> Iterator[Handout]:
        for data in self._splits():
            for role in _roles_handed_out(data):
                # An input goes by the name under which the organizers provided it.
                provided = data.files_in(Role.SOURCE) if role == Role.INPUT else []
                for file in data.files_in(role):
                    named = replace(file, name=provided[0].name) if provided else file
                    yield Handout(data.place_of(role), named, role, data.settings.encoding)
        for corpus, files in self.extra_files.items():
            encoding = next((data.settings.encoding for data in self.data.get(corpus, [])), "")
            for file in files:
                yield Handout(f"an extra file of {corpus}", file, EXTRA, encoding)
        for place, file in self.public.items():
            yield Handout(place, file)

    def _set_text(self, place: str, text: str) -> None:
        self._set_public(place, File("", text.encode()) if text else None)

    def _set_public(self, place: str, file: File | StoredFile | None) -> None:
        self.public.pop(place, None)
        if file:
            self.public[place] = Content.of(file)


def _roles_handed_out(data: SplitData) -> list[Role]:
    """A baseline's sample run knows only the training data and the input. If it is right, it is merely good."""
    has_baseline = data.files_in(Role.TRAINING) and find_task(data.settings.task).baseline_method
    left_out = {Role.SAMPLE: has_baseline, Role.TRUTH: data.split == Split.TEST}
    return [role for role in HANDED_OUT if not left_out.get(role)]
