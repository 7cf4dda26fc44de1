"""Uploading and removing ratings. Each is a correction: it is previewed, and makes a new edition."""

from scoring import File, Refusal
from submissions.domain.corrections import proposals
from submissions.domain.datasets.sources import RATINGS, ranks_by_ratings
from submissions.domain.ratings import to_rate
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Edition, Revision


def propose(organizer: Viewer, corpus: Corpus, table: File) -> None:
    """It replaces all earlier ratings."""
    latest = _latest(corpus)
    proposals.propose(organizer, corpus, {RATINGS: [table]}, latest.language, latest.encoding, latest.options)


def propose_removal(organizer: Viewer, corpus: Corpus) -> None:
    """If a measure ranks, the task's own metric takes its place."""
    latest = _latest(corpus)
    files = [*proposals.latest_files(corpus)[RATINGS], *proposals.files_in_force(corpus)[RATINGS]]
    if not files:
        raise Refusal("The corpus has no ratings.")
    options = dict(latest.options)
    if any(ranks_by_ratings(options, file.read()) for file in files):
        del options["rank_by"]
    proposals.propose(organizer, corpus, {RATINGS: []}, latest.language, latest.encoding, options)
    audit_log.record(organizer, f"Proposed to remove the ratings of {corpus}.")


def _latest(corpus: Corpus) -> Revision | Edition:
    edition = to_rate.ratable_edition(corpus)
    if edition is None:
        raise Refusal("This corpus takes no ratings.")
    return proposals.pending(corpus) or edition
