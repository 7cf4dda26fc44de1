"""How much of each truth each file holds. A file is searched once, for all the truths that are new to it."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from scoring import Refusal, make_task
from scoring.exposure import Search, Secret
from scoring.formats.text import Text
from scoring.tasks.base import Keys, Release, TestSet
from submissions.domain.background.jobs import Progress
from submissions.domain.caching import by_content
from submissions.domain.datasets.holdings import Handout, Pair, SplitData
from submissions.models import Bakeoff, Edition, Exposure, Role


@dataclass
class Findings:
    """They depend on content alone, so they never go stale."""

    shares: dict[str, dict[str, float]] = field(default_factory=dict)  # By fingerprint, as in `Exposure`.

    @classmethod
    def of(cls, bakeoff: Bakeoff | None) -> "Findings":
        stored = Exposure.objects.filter(edition__corpus__bakeoff=bakeoff)
        return cls(dict(stored.values_list("edition__fingerprint", "shares")))

    def share(self, pair: Pair) -> float:
        """0 unless the file is known to hold over half."""
        return self.shares.get(pair.truth.fingerprint, {}).get(pair.handout.file.sha256, 0.0)

    def search(self, pairs: Iterable[Pair], progress: Progress | None = None) -> None:
        progress = progress or Progress()
        handouts: dict[str, Handout] = {}
        truths: dict[str, SplitData] = {}
        unknown = defaultdict(set)
        for truth, handout in pairs:
            if handout.file.sha256 not in self.shares.get(truth.fingerprint, ()):
                handouts[handout.file.sha256] = handout
                truths[truth.fingerprint] = truth
                unknown[handout.file.sha256].add(truth.fingerprint)
        if not unknown:
            return

        search = Search({fingerprint: _secret(truth) for fingerprint, truth in truths.items()})
        progress.expect(len(handouts))
        for sha256, handout in handouts.items():
            progress.begin(f"Looking for hidden answers in {handout.place}")
            wanted = sorted(unknown[sha256])
            encodings = {handout.encoding, *(truths[fingerprint].settings.encoding for fingerprint in wanted)}
            leaks = search.leaks(handout.file.read(), sorted(encodings - {""}), among=wanted)
            for fingerprint in wanted:
                self.shares.setdefault(fingerprint, {})[sha256] = leaks.get(fingerprint, 0)

    def store(self, editions: Iterable[Edition]) -> None:
        known = [edition for edition in editions if edition.fingerprint in self.shares]
        Exposure.objects.bulk_create(
            [Exposure(edition=edition, shares=self.shares[edition.fingerprint]) for edition in known],
            update_conflicts=True,
            update_fields=["shares"],
            unique_fields=["edition"],
        )


def _secret(truth: SplitData) -> Secret:
    """It is cached, so that an organizer who saves a text waits for no truth to be parsed."""
    return by_content.get_or_compute(partial(_read_secret, truth), "secret", truth.fingerprint)


def _read_secret(truth: SplitData) -> Secret:
    def texts(role: Role) -> list[Text]:
        try:
            return [file.read().decode(truth.settings.encoding or None) for file in truth.files_in(role)]
        except Refusal:  # Such data is in force only until it is corrected, and must not hinder that.
            return [
                Text(file.name, file.read().data.decode(errors="replace")) for file in truth.files_in(role)
            ]

    try:
        task = truth.settings.make_task()
    except Refusal:  # An earlier release may have accepted a language or an option that this one does not.
        task = make_task(truth.settings.task)
    test_set = TestSet(texts(Role.TRUTH), input=next(iter(texts(Role.SOURCE)), None), roles=task.roles)
    test_input = "".join(file.read().data.decode() for file in truth.files_in(Role.INPUT))
    keys: Keys = next((json.loads(file.read().data) for file in truth.files_in(Role.KEYS)), {})
    return Secret.of(task, test_set, Release(test_input, keys=keys))
