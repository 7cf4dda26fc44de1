"""What stored ratings know a run by: its file's SHA-256, and which of the corpus's runs with that file it is.

A team can be renamed, and a run can move to another track or lose its id to a later one. None of that changes a
key, and neither does an archive, which keeps the runs' order. A manifest can tell the keys of its runs beforehand.
"""

from collections import Counter

from scoring import File
from scoring.ratings.stored import RatedFile
from submissions.models import Corpus, Edition, Run


class RunKeys:
    def __init__(self, corpus: Corpus | None) -> None:
        self._times: Counter[str] = Counter()
        runs = Run.objects.filter(entry__corpus=corpus).order_by("pk")
        self.by_number = {number: self.add(sha256) for number, sha256 in runs.values_list("pk", "sha256")}

    def add(self, sha256: str) -> str:
        """The key of the next run with this file."""
        self._times[sha256] += 1
        return _key(sha256, self._times[sha256])


def read(run: Run, edition: Edition) -> File:
    """The run's file, as the edition's scorer needs it."""
    file = run.read()
    if not edition.measures:
        return file
    same_files = Run.objects.filter(entry__corpus=edition.corpus_id, sha256=run.sha256, pk__lte=run.pk)
    return RatedFile(file.name, file.data, _key(run.sha256, same_files.count()))


def _key(sha256: str, place: int) -> str:
    return f"{sha256}-{place}"
