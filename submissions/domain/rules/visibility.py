"""Who sees what, and from when. Every page, download, mail and API answer asks this module."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from submissions.domain.rules import barring, schedule
from submissions.models import Agreement, Bakeoff, Corpus, Edition, Entry, Role, Round, Run, Split, Team


def listed_bakeoffs(user: User | AnonymousUser) -> QuerySet[Bakeoff]:
    """The bakeoffs for which `Viewer.may_see_bakeoff` holds."""
    if user.is_superuser:
        return Bakeoff.objects.all()
    organized = user.organized_bakeoffs.values("pk") if user.is_authenticated else []
    return Bakeoff.objects.filter(Q(is_published=True) | Q(pk__in=organized))


def release_time(corpus: Corpus, split: str, role: str) -> datetime | None:
    """When the teams of a corpus get one of its files from this site. None means never."""
    bakeoff = corpus.bakeoff
    is_test = split == Split.TEST and role != Role.TRAINING
    comes_from_third_party = corpus.data_link and (corpus.link_has_test or not is_test)
    if comes_from_third_party:
        return None
    if role == Role.TRAINING:
        return bakeoff.training_release
    reveals_answers = role not in (Role.INPUT, Role.SAMPLE, Role.DOCUMENTS)
    if split == Split.DEVELOPMENT:
        return None if reveals_answers and corpus.withhold_development else schedule.input_time(corpus, split)
    return bakeoff.truth_release if reveals_answers else schedule.input_time(corpus, split)


def standings_time(corpus: Corpus, round: Round) -> datetime | None:
    """When everyone sees a round's final table. None means never."""
    # Teams that hold the development truth can score what they like, so a table would mean nothing.
    is_meaningless = round.data == Split.DEVELOPMENT and not corpus.withhold_development
    return None if is_meaningless or not round.covers(corpus) else round.table_at


def live_table_time(corpus: Corpus, round: Round) -> datetime | None:
    return round.opens_at if round.live_share and standings_time(corpus, round) else None


@dataclass(frozen=True)
class Viewer:
    """A person's view of one bakeoff at one moment."""

    bakeoff: Bakeoff
    user: User | AnonymousUser
    now: datetime
    as_member_of: Team | None = None  # For a team's view without any one member's account.

    @classmethod
    def of_team(cls, team: Team, now: datetime) -> "Viewer":
        """What every member sees, though one of them may be an organizer and see more."""
        return cls(team.bakeoff, AnonymousUser(), now, as_member_of=team)

    def as_public(self) -> "Viewer":
        if type(self) is Viewer and not self.user.is_authenticated and self.as_member_of is None:
            return self  # With all that it has fetched.
        return Viewer(self.bakeoff, AnonymousUser(), self.now)

    @property
    def account(self) -> User:
        assert self.user.is_authenticated
        return self.user

    @cached_property
    def team(self) -> Team | None:
        if not self.user.is_authenticated:
            return self.as_member_of
        return self.bakeoff.teams.filter(memberships__user=self.user).first()

    @cached_property
    def corpora(self) -> list[Corpus]:
        """A corpus is the organizers' alone until it has its test data."""
        corpora = self.bakeoff.corpora.prefetch_related("editions")
        return [corpus for corpus in corpora if corpus.edition(Split.TEST) or self.is_organizer]

    @cached_property
    def tracks(self) -> list[str]:
        """Those of all the corpora, or the bakeoff's until it has one."""
        tracks = dict.fromkeys(track for corpus in self.corpora for track in corpus.tracks)
        return list(tracks or self.bakeoff.tracks)

    @cached_property
    def entries(self) -> list[Entry]:
        entries = list(self.team.entries.filter(has_left=False)) if self.team else []
        if entries:
            corpora = {corpus.pk: corpus for corpus in self.corpora}
            for entry in entries:
                entry.corpus = corpora[entry.corpus_id]  # It has its editions loaded already.
        return entries

    @property
    def entered_corpora(self) -> list[Corpus]:
        return list(dict.fromkeys(entry.corpus for entry in self.entries))

    @cached_property
    def agreements(self) -> dict[int, Agreement]:
        """The team's agreements, by the id of their corpus."""
        if not self.team:
            return {}
        return {agreement.corpus_id: agreement for agreement in self.team.agreements.all()}

    @cached_property
    def is_organizer(self) -> bool:
        if not self.user.is_authenticated:
            return False
        return self.user.is_superuser or self.bakeoff.organizers.filter(pk=self.user.pk).exists()

    def has_come(self, moment: datetime | None) -> bool:
        return moment is not None and moment <= self.now

    def may_see_bakeoff(self) -> bool:
        return self.bakeoff.is_published or self.is_organizer

    def has_accepted(self, corpus: Corpus) -> bool:
        agreement = self.agreements.get(corpus.pk)
        return not corpus.licence or (agreement is not None and agreement.licence == corpus.licence)

    def why_no_data(self, corpus: Corpus) -> str | None:
        """Why the team may not have a corpus's data, or None if it may.

        Uploads need the same permission, because the refusal of a run can quote the input.
        """
        if not self.team or all(entry.corpus_id != corpus.pk for entry in self.entries):
            return gettext("Enter the corpus first.")
        if not self.team.is_approved:
            return gettext("The organizers have not approved your team.")
        return None if self.has_accepted(corpus) else gettext("Accept the corpus's licence first.")

    def may_download(self, corpus: Corpus, split: str, role: str) -> bool:
        if self.is_organizer:
            return True
        return not self.why_no_data(corpus) and self.has_come(release_time(corpus, split, role))

    def may_download_extra_files(self, corpus: Corpus) -> bool:
        """They come at the time of the training data, also where a third party hands that out."""
        if self.is_organizer:
            return True
        return not self.why_no_data(corpus) and self.has_come(self.bakeoff.training_release)

    def round_of(self, run: Run) -> Round:
        return self.bakeoff.round(run.round)

    def may_see_standings(self, corpus: Corpus, round: Round) -> bool:
        """The final table."""
        return self._is_public(standings_time(corpus, round)) or self.is_organizer

    def may_see_live_table(self, corpus: Corpus, round: Round) -> bool:
        if round.live_share is None:
            return False
        return self._is_public(live_table_time(corpus, round)) or self.is_organizer

    def may_see_any_table(self, corpus: Corpus, round: Round) -> bool:
        return self.may_see_standings(corpus, round) or self.may_see_live_table(corpus, round)

    def _is_public(self, moment: datetime | None) -> bool:
        return self.bakeoff.is_published and self.has_come(moment)

    def is_table_live(self, corpus: Corpus, round: Round) -> bool:
        """Whether the standings' address gives the live table. It is the same for all, organizers too."""
        return round.live_share is not None and not self._is_public(standings_time(corpus, round))

    def table_edition(self, corpus: Corpus, round: Round, *, live: bool) -> Edition | None:
        """What the live or the final table is scored on. None if the viewer may see no such table."""
        whole = corpus.edition(round.data)
        if whole is None or not round.covers(corpus):
            return None
        if live:
            return round.live_edition(whole) if self.may_see_live_table(corpus, round) else None
        return round.final_edition(whole) if self.may_see_standings(corpus, round) else None

    def may_see_statistics(self, corpus: Corpus, split: str) -> bool:
        """What describes a split's whole truth: its counts, baseline and topline."""
        rounds = [round for round in corpus.rounds if round.data == split]
        if self.is_organizer or any(self.may_see_standings(corpus, round) for round in rounds):
            return True
        return not self.why_no_data(corpus) and any(map(self.may_see_team_scores, rounds))

    def may_see_teams(self) -> bool:
        """The list of the teams that took part."""
        return self.has_come(self.bakeoff.results_public) or self.is_organizer

    def shows_names(self) -> bool:
        """The same for every reader, so that an organizer who copies a table gives nobody away."""
        return not self.bakeoff.anonymous or self.has_come(self.bakeoff.anonymous_until)

    def name_of(self, team: Team) -> str:
        return team.name if self.shows_names() else team.site_name

    def owns(self, run: Run) -> bool:
        return self.team is not None and run.entry.team_id == self.team.pk

    def may_see_run(self, run: Run) -> bool:
        """The run's file, and its notices, which quote the file."""
        return self.may_see_runs_of(run.entry.team_id)

    def may_see_runs_of(self, team_id: int) -> bool:
        return (self.team is not None and self.team.pk == team_id) or self.is_organizer

    def may_see_run_page(self, run: Run) -> bool:
        """Outsiders see the runs that a table lists, and the superseded ones that an unofficial table once did."""
        corpus = run.entry.corpus
        round = self.round_of(run)
        if self.may_see_run(run):
            return True
        if not self.may_see_any_table(corpus, round):
            return False
        if run.is_disqualified:
            return True
        if run.withdrawn_at or not run.is_counted:
            return False
        if not round.is_official:
            return True
        if run.pk not in self._is_listed:
            self._is_listed[run.pk] = barring.listed_runs().filter(pk=run.pk).exists()
        return self._is_listed[run.pk]

    def is_live(self, run: Run) -> bool:
        """As `Run.is_live_now`, without a query for a run that was found to be listed."""
        return self._is_listed.get(run.pk) or run.is_live_now()

    def fetch_listed_runs(self) -> None:
        """In one query, for a viewer who will ask about every run."""
        runs = Run.objects.live().filter(entry__corpus__bakeoff=self.bakeoff)
        self._is_listed.update(dict.fromkeys(barring.without_barred(runs).values_list("pk", flat=True), True))

    @cached_property
    def _is_listed(self) -> dict[int, bool]:
        """By run number. A page asks about the same run several times."""
        return {}

    def may_see_that_run_is_gone(self, run: Run) -> bool:
        """A run that a table may have listed keeps its address, which then says only what became of it.

        Nobody learns of a run that was withdrawn before any table was public.
        """
        corpus = run.entry.corpus
        round = self.round_of(run)
        first_table = live_table_time(corpus, round) or standings_time(corpus, round)
        if run.withdrawn_at and (first_table is None or run.withdrawn_at < first_table):
            return False
        is_gone = run.withdrawn_at is not None or run.is_void or run.is_misfit
        return is_gone and self.may_see_any_table(corpus, round)

    def may_see_system(self, run: Run) -> bool:
        """Its team's description and paper. A run can be public long before the results are."""
        return self.may_see_run(run) or (self.shows_names() and self.may_see_teams())

    def score_edition(self, run: Run) -> Edition | None:
        """Under which the viewer sees the run's score: the final one, or before that the live one, or none."""
        corpus = run.entry.corpus
        round = self.round_of(run)
        if self.may_see_run(run):
            return self.team_edition(corpus, round)
        if not self.may_see_run_page(run):
            return None
        return self.table_edition(corpus, round, live=not self.may_see_standings(corpus, round))

    def team_edition(self, corpus: Corpus, round: Round) -> Edition | None:
        """The same, for the runs of one's own team."""
        whole = corpus.edition(round.data)
        if whole is None:
            return None
        if self.may_see_team_scores(round):
            return round.final_edition(whole)
        return round.live_edition(whole) if self.may_see_live_scores(round) else None

    def may_see_live_scores(self, round: Round) -> bool:
        """Those of one's own team."""
        return self.is_organizer or (self.team is not None and self.has_come(round.opens_at))

    def may_see_breakdown(self, run: Run) -> bool:
        """Figures for parts of the corpus.

        They are withheld while the truth is hidden and teams can still send runs that matter, since a team could
        work the truth out from the figures of crafted runs.
        """
        if self.is_organizer:
            return True
        edition = self.score_edition(run)
        if edition is None or edition.is_live:
            return False
        corpus = run.entry.corpus
        round = self.round_of(run)
        if round.data == Split.TEST:
            is_truth_known = self.has_come(self.bakeoff.truth_release)
        else:
            is_truth_known = not corpus.withhold_development
        on_same_truth = [other for other in corpus.rounds if other.is_official and other.data == round.data]
        deadlines = [schedule.team_deadline(run.entry.team, other) for other in [round, *on_same_truth]]
        return is_truth_known or all(map(self.has_come, deadlines))

    def may_see_truth(self, run: Run) -> bool:
        return self.may_download(run.entry.corpus, self.round_of(run).data, Role.TRUTH)

    def may_see_errors(self, run: Run) -> bool:
        """A run's errors quote both the truth and the run. An organizer's own scorer names none."""
        if run.entry.corpus.task_class.takes_scorer:
            return False
        return self.may_see_run(run) and self.may_see_truth(run)

    def may_see_team_scores(self, round: Round) -> bool:
        """The final scores of one's own team, with the signature, the baseline and the topline."""
        if self.is_organizer:
            return True
        return self.team is not None and self.has_come(round.scores_at)
