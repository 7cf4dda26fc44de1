"""No file or text that teams or the public get may hold a hidden truth, whichever of the two comes first."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from scoring import File, Refusal
from submissions.domain.background.jobs import Progress
from submissions.domain.datasets.exposures import Findings
from submissions.domain.datasets.holdings import EXTRA, Handout, Holdings, Pair
from submissions.models import Bakeoff, Corpus, Edition, EditionFile, Revision, Role, Split
from submissions.models.stored_file import digest

TOLERATED_GROWTH = 0.05  # A correction may move the share of a leak that is in force by this much.
ADVICE = {
    Role.TRAINING: "Take those items out of the training data.",
    Role.TRUTH: "Take those items out of the development data.",
    Role.INPUT: "Give each corpus texts of its own, and check that no truth was given as an input.",
    Role.SAMPLE: "Give each corpus texts of its own.",
    Role.DOCUMENTS: "Give only a document's id for each sentence.",
    EXTRA: "Teams get it with the training data, so take those answers out of it.",
    None: "It is public, so take those answers out of it.",
}


@dataclass(frozen=True)
class Leak:
    pair: Pair
    share: float

    def __str__(self) -> str:
        truth, handout = self.pair
        truth_names = ", ".join(file.name for file in truth.files_in(Role.TRUTH))
        holder = handout.place[0].upper() + handout.place[1:]
        if handout.file.name:
            holder += f", {handout.file.name},"
        advice = ADVICE[handout.role]
        if truth.split == Split.DEVELOPMENT:
            advice += " Or do not withhold the development truth."
        return (
            f"{holder} gives away {self.share:.0%} of the answers in {truth_names}, {truth.place}. {advice}"
        )


def refuse_new_leaks(
    bakeoff: Bakeoff | None, before: Holdings, after: Holdings, progress: Progress | None = None
) -> Findings:
    """For new data, on a worker or in a command. It stores nothing."""
    findings = Findings.of(bakeoff)
    findings.search(after.all_pairs(), progress)
    _refuse(findings, before, after.guarded_pairs())
    return findings


def refuse_in_editions(corpus: Corpus, ready: Sequence[Edition], progress: Progress) -> None:
    """For the editions that a proposal would put in force."""
    before = Holdings.of(corpus.bakeoff)
    arriving = _arriving_beside(corpus)
    for name, splits in arriving.items():
        before.set_data(name, splits)
    after = before.copy()
    after.set_data(str(corpus), {Split(edition.split): edition for edition in ready})
    findings = refuse_new_leaks(corpus.bakeoff, before, after, progress)
    others = [edition for splits in arriving.values() for edition in splits.values()]
    findings.store(dict.fromkeys([*ready, *others, *in_force(corpus.bakeoff)]))


def _arriving_beside(corpus: Corpus) -> dict[str, dict[Split, Edition]]:
    """The previewed data of other new corpora. A leak between two that come together shows before either is applied."""
    revisions = Revision.objects.filter(corpus__bakeoff=corpus.bakeoff).exclude(corpus=corpus)
    of_new_corpora = revisions.exclude(corpus__editions__is_current=True)
    editions = Edition.objects.filter(pk__in=of_new_corpora.values("editions")).order_by("pk")
    arriving: dict[str, dict[Split, Edition]] = {}
    for edition in editions.select_related("corpus").prefetch_related("files"):
        arriving.setdefault(str(edition.corpus), {})[Split(edition.split)] = edition
    return arriving


@contextmanager
def trying(bakeoff: Bakeoff) -> Iterator[Holdings]:
    """For a form: refuses the change that is made to what it yields. Only what that brings is searched."""
    before = Holdings.of(bakeoff)
    after = before.copy()
    yield after
    if after == before:
        return
    old_pairs = set(before.guarded_pairs())
    if new_pairs := [pair for pair in after.guarded_pairs() if pair not in old_pairs]:
        findings = Findings.of(bakeoff)
        findings.search(new_pairs)
        _refuse(findings, before, new_pairs)
        findings.store(in_force(bakeoff))


def refuse_former_truth(bakeoff: Bakeoff, document: File, danger: str) -> None:
    """A correction can be undone, so the very file of an earlier test truth is not handed out either."""
    truths = EditionFile.objects.filter(
        edition__corpus__bakeoff=bakeoff, edition__split=Split.TEST, role=Role.TRUTH
    )
    if truths.filter(sha256=digest(document)).exists():
        raise Refusal(f"{document.name} is a test truth, and {danger}.")


def note_leaks(bakeoff: Bakeoff) -> None:
    """Search what came into force unguarded, from an earlier release or an archive, for `leaks_in_force`."""
    findings = Findings.of(bakeoff)
    findings.search(Holdings.of(bakeoff).all_pairs())
    findings.store(in_force(bakeoff))


def leaks_in_force(bakeoff: Bakeoff) -> list[Leak]:
    """It reads no file. A leak is gone once either of its files is."""
    findings = Findings.of(bakeoff)
    if not any(any(shares.values()) for shares in findings.shares.values()):
        return []
    return _leaks(findings, Holdings.of(bakeoff).guarded_pairs())


def in_force(bakeoff: Bakeoff) -> list[Edition]:
    return list(Edition.objects.filter(corpus__bakeoff=bakeoff, is_current=True))


def _leaks(findings: Findings, pairs: Sequence[Pair]) -> list[Leak]:
    return [Leak(pair, share) for pair in pairs if (share := findings.share(pair))]


def _refuse(findings: Findings, before: Holdings, pairs: Sequence[Pair]) -> None:
    for leak in _leaks(findings, pairs):
        if not _is_in_force(leak, findings, before):
            raise Refusal(str(leak))


def _is_in_force(leak: Leak, findings: Findings, before: Holdings) -> bool:
    """Whether the same place gives away as much of much the same truth already. Such data can be corrected."""
    truth, handout = leak.pair
    places = (truth.place, handout.place)
    for old in before.guarded_pairs():
        if (old.truth.place, old.handout.place) != places:
            continue
        findings.search([old])
        old_share = findings.share(old)
        is_no_worse = old.handout.file == handout.file or leak.share <= old_share + TOLERATED_GROWTH
        if old_share and is_no_worse and _is_same_test_set(leak.pair, old, findings):
            return True
    return False


def _is_same_test_set(new: Pair, old: Pair, findings: Findings) -> bool:
    """It is if the old truth's file holds the new truth."""
    encoding = old.truth.settings.encoding
    pairs = [
        Pair(new.truth, Handout(old.truth.place, file, Role.TRUTH, encoding))
        for file in old.truth.files_in(Role.TRUTH)
    ]
    findings.search(pairs)
    return any(map(findings.share, pairs))
