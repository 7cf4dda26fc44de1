"""Whether teams get an organizer's own scorer: only if that is allowed, and none of its files holds a hidden truth."""

from scoring import File
from scoring.programs.code import Code
from submissions.domain.caching import by_content
from submissions.domain.datasets.exposures import Findings
from submissions.domain.datasets.holdings import Content, Handout, Holdings, Pair, SplitData
from submissions.models import Corpus, EditionFile, Role, Split


def shared_code(corpus: Corpus) -> Code | None:
    stored = _stored(corpus)
    if stored is None or not corpus.share_scorer or held_truth(corpus):
        return None
    return Code.of(stored.read())


def held_truth(corpus: Corpus) -> str:
    """Which of its files gives which hidden truth away, if one does. It is asked anew for each new truth."""
    stored = _stored(corpus)
    if stored is None:
        return ""
    truths = Holdings.of(corpus.bakeoff).hidden()
    known_by = [(truth.place, truth.fingerprint) for truth in truths]
    return by_content.get_or_compute(lambda: _search(stored, truths), "held truth", stored.sha256, known_by)


def _stored(corpus: Corpus) -> EditionFile | None:
    edition = corpus.edition(Split.TEST)
    return edition.file(Role.SCORER) if edition and edition.refused_by_version is None else None


def _search(stored: EditionFile, truths: list[SplitData]) -> str:
    files = Code.of(stored.read()).files
    handouts = [Handout(path, Content.of(File(path, data))) for path, data in files.items() if data]
    pairs = [Pair(truth, handout) for handout in handouts for truth in truths]
    findings = Findings()
    findings.search(pairs)
    for pair in pairs:
        if share := findings.share(pair):
            return (
                f"Its file {pair.handout.place} gives away {share:.0%} of the answers in {pair.truth.place}."
            )
    return ""
