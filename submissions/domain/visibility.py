"""Who sees what, and from when. Every page, download and API answer asks this module."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.contrib.auth.models import AnonymousUser, User

from submissions.models import Bakeoff, Corpus, Entry, Role, Round, Run, Split, Team


def release_time(corpus: Corpus, split: str, role: str) -> datetime | None:
    """When the teams of a corpus get one of its files. None means never."""
    bakeoff = corpus.bakeoff
    if role == Role.TRAINING:
        return bakeoff.training_release
    reveals_answers = role not in (Role.INPUT, Role.LOCAL_INPUT, Role.SAMPLE, Role.DOCUMENTS)
    if split == Split.DEVELOPMENT:
        return None if reveals_answers and corpus.withhold_development else bakeoff.training_release
    return bakeoff.truth_release if reveals_answers else bakeoff.test_release


def standings_time(corpus: Corpus, round: Round) -> datetime | None:
    """When everyone sees a round's table. None means never."""
    if round == Round.PRACTICE:
        # Teams that hold the development truth can score what they like, so a table would mean nothing.
        return corpus.bakeoff.training_release if corpus.withhold_development else None
    return corpus.bakeoff.results_public


def scores_time(bakeoff: Bakeoff, split: str) -> datetime:
    """When a team sees its own scores on a split, and whatever else derives from that truth."""
    return bakeoff.training_release if split == Split.DEVELOPMENT else bakeoff.scores_release


@dataclass(frozen=True)
class Viewer:
    """A person's view of one bakeoff at one moment."""

    bakeoff: Bakeoff
    user: User | AnonymousUser
    now: datetime

    @cached_property
    def team(self) -> Team | None:
        if not self.user.is_authenticated:
            return None
        return self.bakeoff.teams.filter(memberships__user=self.user).first()

    @cached_property
    def entries(self) -> list[Entry]:
        return list(self.team.entries.select_related("corpus__bakeoff")) if self.team else []

    @cached_property
    def is_organizer(self) -> bool:
        if not self.user.is_authenticated:
            return False
        return self.user.is_superuser or self.bakeoff.organizers.filter(pk=self.user.pk).exists()

    def has_come(self, moment: datetime | None) -> bool:
        return moment is not None and moment <= self.now

    def holds_licence(self, corpus: Corpus) -> bool:
        own = (entry for entry in self.entries if entry.corpus_id == corpus.pk)
        return any(entry.licence_accepted_at or not corpus.licence for entry in own)

    def may_download(self, corpus: Corpus, split: str, role: str) -> bool:
        return self.is_organizer or (
            self.holds_licence(corpus) and self.has_come(release_time(corpus, split, role))
        )

    def may_see_standings(self, corpus: Corpus, round: Round) -> bool:
        return self.has_come(standings_time(corpus, round)) or self.is_organizer

    def owns(self, run: Run) -> bool:
        return self.team is not None and run.entry.team_id == self.team.pk

    def may_see_run(self, run: Run) -> bool:
        """Its file, and its notices, which quote the file."""
        return self.owns(run) or self.is_organizer

    def may_see_team_scores(self, split: str) -> bool:
        """The scores of one's own team, with the signature, the baseline and the topline."""
        return self.is_organizer or (
            self.team is not None and self.has_come(scores_time(self.bakeoff, split))
        )
