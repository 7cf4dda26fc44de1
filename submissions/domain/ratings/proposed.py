"""The worker's first step with a proposal that has a new table of ratings."""

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from scoring.ratings import stored
from submissions.domain.datasets import editions
from submissions.domain.datasets.sources import Sources
from submissions.domain.ratings import binding, run_names
from submissions.domain.ratings.run_keys import RunKeys
from submissions.domain.rules.visibility import Viewer
from submissions.models import Revision, Role, Split
from submissions.models.stored_file import store


def bind(revision: Revision, test_data: Sources) -> bool:
    """Put stored ratings in the table's place, so that what is applied is what was previewed. False without one."""
    table = test_data.file(Role.RATINGS)
    if table is None or stored.recognises(table):
        return False
    corpus = revision.corpus
    runs = run_names.on_site(Viewer(corpus.bakeoff, AnonymousUser(), timezone.now()), corpus, RunKeys(corpus))
    ratings = binding.bind(table, editions.as_correction(corpus, Split.TEST, test_data), runs)
    revision.files.filter(role=Role.RATINGS).update(**store(ratings))
    return True
