"""The forms for an organizer's own scorer."""

from submissions.models import Corpus, Failure, Run
from tests.site.sending.cases import CONFLICT, Case, Step
from tests.site.sending.organizer_cases import COLLEAGUE, HOME, ME


def add_corpus(walk):
    Corpus.objects.create(bakeoff=walk.world.bakeoff, task="custom", slug="new", title="New")


def crash(walk):
    Run.objects.filter(pk=walk.ids["failed"]).update(failure=Failure.CRASHED)


configure = Step(ME, HOME + "corpora/custom/new/", "scorer", time_limit="90")
give_back = Step(ME, HOME + "runs/{failed}/", "give_back")

CASES = [
    Case(configure, configure.by(COLLEAGUE, time_limit="120"), CONFLICT, before=[add_corpus]),
    Case(give_back, give_back.by(COLLEAGUE), "uses no attempt that could be given back", before=[crash]),
]
