"""The settings of an organizer's own scorer. They change no score, so they need no correction."""

from django.conf import settings
from django.db import transaction

from scoring import Refusal
from submissions.domain.datasets.programs import sharing
from submissions.domain.organizing import configuration
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus


def configure(organizer: Viewer, corpus: Corpus, time_limit: int, share_scorer: bool) -> None:
    if time_limit != corpus.time_limit and time_limit > settings.SCORER_SECONDS:
        raise Refusal(
            f"This site allows a scorer {settings.SCORER_SECONDS:,} seconds at most. Its operator can allow more."
        )
    if share_scorer and not corpus.share_scorer and (cause := sharing.held_truth(corpus)):
        raise Refusal(f"Teams cannot have this scorer. {cause}")
    with transaction.atomic():
        values = {"time_limit": time_limit, "share_scorer": share_scorer}
        configuration.change(organizer, corpus, f"the scorer of {corpus}", values)
