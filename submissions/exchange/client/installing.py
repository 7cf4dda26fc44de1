"""What a participant installs to check, score and submit the runs of a corpus."""

from importlib.metadata import entry_points

from scoring.signature import frozen_options
from scoring.tasks import BUILT_IN
from scoring.tasks.segments import mecab
from submissions.exchange.client import wheel
from submissions.models import Corpus, Split


def command(place: str, corpus: Corpus | None = None) -> str:
    """`place` is the wheel's path or its web address. Double quotes work in the shells of Windows too."""
    extras = ",".join(_extras(corpus)) if corpus else ""
    if not extras:
        return f"pip install {place}"
    if "://" in place:
        return f'pip install "{wheel.NAME}[{extras}] @ {place}"'
    return f'pip install "{place}[{extras}]"'


def task_package(corpus: Corpus) -> str:
    """The name and version of the other package that the corpus's task comes from, if one does."""
    if corpus.task in BUILT_IN:
        return ""
    packages = [point.dist for point in entry_points(group="bakeoff.tasks", name=corpus.task) if point.dist]
    return f"{packages[0].name} {packages[0].version}" if packages else ""


def _extras(corpus: Corpus) -> list[str]:
    extras = {wheel.SCORERS_EXTRA} if corpus.task_class.takes_scorer and corpus.share_scorer else set()
    for edition in filter(None, map(corpus.edition, Split)):
        options = edition.options | frozen_options(corpus.task, edition.options, edition.signature)
        extras |= {analyser.extra for name, analyser in mecab.ANALYSERS.items() if name in options.values()}
    return sorted(extras)
