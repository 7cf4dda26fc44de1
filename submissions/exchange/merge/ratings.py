"""A manifest's table of ratings, which may name runs that the same load has yet to admit."""

from dataclasses import dataclass
from functools import cached_property, partial

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from submissions.domain.corrections import proposals
from submissions.domain.datasets import editions, sources
from submissions.domain.datasets.sources import RATINGS, Sources
from submissions.domain.ratings import binding, run_names
from submissions.domain.ratings.run_keys import RunKeys
from submissions.domain.ratings.run_names import NamedRun
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.manifest import CorpusSection, Manifest, Read
from submissions.exchange.merge import listed_runs
from submissions.exchange.merge.history import History
from submissions.exchange.merge.listed_runs import Listing
from submissions.exchange.merge.values import Values
from submissions.exchange.rounds import planning
from submissions.models import Bakeoff, Corpus, Role, Split
from submissions.models.stored_file import digest


@dataclass(frozen=True)
class Binder:
    bakeoff: Bakeoff | None  # None if the load creates it.
    manifest: Manifest
    read: Read
    site: Values

    @cached_property
    def _listings(self) -> list[Listing]:
        if self.bakeoff is None:
            return [Listing(section, team=None, entry=None, run=None) for section in self.manifest.runs]
        return listed_runs.find_all(
            self.bakeoff, self.manifest, self.read, History.of(self.bakeoff, self.site)
        )

    def bind(
        self, section: CorpusSection, corpus: Corpus | None, by_split: dict[Split, Sources]
    ) -> dict[Split, Sources]:
        """A table that was loaded before stays with the runs that it meant then."""
        table = by_split[Split.TEST].file(Role.RATINGS)
        if table is None:
            return by_split
        for stored_file in proposals.files_in_force(corpus)[RATINGS] if corpus else []:
            in_force = stored_file.read()
            if binding.table_sha256(in_force) == digest(table):
                return sources.with_ratings(by_split, in_force)
        test_data = editions.as_correction(corpus, Split.TEST, by_split[Split.TEST])
        return sources.with_ratings(by_split, binding.bind(table, test_data, self._runs(section, corpus)))

    def _runs(self, section: CorpusSection, corpus: Corpus | None) -> list[NamedRun]:
        """The listed ones go by the manifest's names, even if they have since been renamed or moved."""
        keys = RunKeys(corpus)
        on_site = []
        if corpus:
            on_site = run_names.on_site(Viewer(corpus.bakeoff, AnonymousUser(), timezone.now()), corpus, keys)
        rounds = {round.slug: round for round in planning.rounds_for(self.manifest, self.bakeoff)}
        listed = []
        for listing in self._listings:
            run = listing.section
            if run.corpus_name != section.name:
                continue
            read = partial(self.read, run.file)
            key = keys.by_number[listing.run.pk] if listing.run else keys.add(digest(read()))
            round = rounds[run.round]
            if round.data == Split.TEST:
                listed.append(NamedRun(key, run.team, run.id, run.track, run.round, round.is_official, read))
        places = {place for run in listed for place in run.places}
        return listed + [run for run in on_site if places.isdisjoint(run.places)]
