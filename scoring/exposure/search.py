"""Looks for several truths in a file, which is read once for all of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from scoring import hidden
from scoring.exposure import decoding
from scoring.exposure.finder import Finder
from scoring.exposure.items import Items
from scoring.exposure.probe import Probe
from scoring.exposure.sentences import Sentences
from scoring.exposure.sets import Sets
from scoring.exposure.shown import Shown, digest_of, size_of
from scoring.exposure.texts import Texts
from scoring.formats.text import File
from scoring.refusal import Refusal
from scoring.tasks import AnyTask
from scoring.tasks.base import Release, Task, TestSet

Name = TypeVar("Name")

MOST_SHARE = 0.5  # A file may hold the answers of this share of the marked units. More is a leak.


@dataclass(frozen=True)
class Secret:
    """A truth, prepared to be looked for. It is small, and can be pickled."""

    probes: list[Probe]
    copies: set[tuple[int, str]]  # The size and digest of each truth file.
    input: tuple[int, str]
    is_input_derived: bool

    @classmethod
    def of(cls, task: AnyTask, test_set: TestSet, release: Release) -> "Secret":
        try:
            parts = task.hides(test_set)
        except Refusal:  # An earlier release may have accepted a truth that this one cannot read.
            parts = Task.hides(task, test_set)
        probes = [probe for part in parts for probe in _probes(part, release) if probe.units]
        copies = {_signature(truth.content) for truth in test_set.truths}
        return cls(probes, copies, _signature(release.input), test_set.input is None)

    def share_in(self, shown: Shown) -> float:
        def is_like(size: int, digest: str) -> bool:
            return shown.size == size and shown.digest == digest

        is_its_input = is_like(*self.input)
        # A truth that marks nothing is its own input, and that is no fault of the input.
        if any(is_like(*copy) for copy in self.copies) and not (is_its_input and self.is_input_derived):
            return 1.0
        return max((probe.held(shown, is_its_input) / probe.units for probe in self.probes), default=0.0)


class Search(Generic[Name]):
    def __init__(self, secrets: Mapping[Name, Secret]) -> None:
        self._secrets = secrets
        probes = (probe for secret in secrets.values() for probe in secret.probes)
        self._finder = Finder(string for probe in probes for string in probe.strings())

    def leaks(
        self, file: File, encodings: Sequence[str] = (), among: Sequence[Name] | None = None
    ) -> dict[Name, float]:
        """The truths of which the file holds over half, each with the share."""
        shares = dict.fromkeys(self._secrets if among is None else among, 0.0)
        for text in decoding.texts_in(file.data, encodings):
            shown = Shown(text, self._finder)
            for name, share in shares.items():
                shares[name] = max(share, round(self._secrets[name].share_in(shown), 4))
        return {name: min(share, 1.0) for name, share in shares.items() if share > MOST_SHARE}


def _signature(text: str) -> tuple[int, str]:
    return size_of(text), digest_of(text)


def _probes(part: hidden.Hidden, release: Release) -> Iterator[Probe]:
    match part:
        case hidden.Words():
            yield Sentences.of_words(part)
        case hidden.Tags():
            yield Sentences.of_tags(part)
        case hidden.Names():
            yield Sentences.of_names(part)
        case hidden.Items():
            yield from Items.of_records(part, release.keys)
        case hidden.Sets():
            yield Sets.of(part)
        case hidden.Texts(references, sources):
            yield Texts.of(part, release.input)
            # An answer that is too short to be known alone is known beside its source.
            if sources and len(sources) == len(references[0]):
                pairs = zip(sources, zip(*references, strict=True), strict=True)
                yield Items.of([() if source in answers else answers for source, answers in pairs], [sources])
