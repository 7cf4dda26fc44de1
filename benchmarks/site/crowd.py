"""A finished bakeoff with any number of teams, seeded straight into the database.

A few runs are really scored. The others get those figures with seeded noise, since scoring 10,000 would take minutes.
"""

import random
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from benchmarks.site import stand_ins
from scoring import File, Result
from submissions import tasks
from submissions.domain.corrections import proposals
from submissions.domain.datasets import scorers
from submissions.domain.results import truth_audit
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import loading
from submissions.models import (
    Bakeoff,
    Corpus,
    Edition,
    Entry,
    Inquiry,
    Job,
    LogEntry,
    Mail,
    Membership,
    Note,
    Role,
    RoundMail,
    Run,
    Score,
    Split,
    State,
    Team,
)
from submissions.models.stored_file import store
from tests import bakeoffs

SEED = 2027
SENTENCES = 400
SYSTEMS = 12
COUNTRIES = ["CN", "TW", "HK", "JP", "SG", "US", "DE", "GB", "CA", "KR"]
TEN_RUNS = [
    *(("closed", "evaluation", label) for label in "abcdefg"),
    ("open", "evaluation", "a"),
    ("closed", "post", "a"),
    ("closed", "practice", "a"),
]
Plan = list[tuple[str, str, str]]  # Each team's runs: track, round and id.


@dataclass(frozen=True)
class System:
    file: File
    result: Result
    fields: dict[str, Any]  # Of its score.


class Crowd:
    """The bakeoff has one corpus. A correction of it waits to be applied, so that there is a preview to show."""

    def __init__(self, folder: Path, slug: str) -> None:
        self.words = random.Random(SEED)
        self.noise = np.random.default_rng(SEED)
        vocabulary = [self._word() for _ in range(2000)]
        truth = [self.words.choices(vocabulary, k=self.words.randint(5, 25)) for _ in range(SENTENCES)]
        outputs = [self._text(truth, 0.03 + 0.02 * number) for number in range(SYSTEMS)]
        manifest = bakeoffs.write_manifest(
            folder / slug,
            slug=slug,
            start=timezone.now().replace(microsecond=0) - timedelta(days=60),
            truth=self._text(truth, 0).data.decode(),
        )
        manifest.with_name("training.txt").write_text("\n".join(vocabulary[:1800]))
        self.bakeoff: Bakeoff = loading.load(manifest).bakeoff
        self.corpus: Corpus = self.bakeoff.corpora.get()
        self.organizer = User.objects.create(username=slug, email=f"{slug}@example.org", is_superuser=True)
        self.bakeoff.organizers.add(self.organizer)
        self.bakeoff.pages.create(slug="faq", title="FAQ", body="Ask the organizers.")
        self.bakeoff.announcements.create(title="Results", body="They are public.", is_mailed=True)
        self.bakeoff.questions.create(
            key="lm", text="A language model?", asked="run", kind="yes_no", visibility="as_column"
        )

        viewer = Viewer(self.bakeoff, self.organizer, timezone.now())
        corrected = {(Split.TEST, Role.TRUTH): [self._text(truth, 0.002)]}
        proposals.propose(viewer, self.corpus, corrected, "zh-Hans", "gb18030", {})
        truth_audit.start(viewer, self.corpus)
        for job in Job.objects.filter(bakeoff=self.bakeoff, state=State.WAITING):
            tasks.run_job(job.pk)
        self.editions = list(self.corpus.editions.order_by("pk"))
        practice = [File("run.txt", bakeoffs.DEVELOPMENT.replace("河水", "河 水").encode())]
        self.systems = {
            edition: self._systems(edition, outputs if edition.split == Split.TEST else practice)
            for edition in self.editions
        }

    @transaction.atomic
    def add(self, teams: int, plan: Plan) -> None:
        """Each team has a member, and each run a line in the log and a receipt. Only team 1 has real files."""
        bakeoff = self.bakeoff
        first = bakeoff.teams.count() + 1
        names = [f"{bakeoff.slug}{number}" for number in range(first, first + teams)]
        users = User.objects.bulk_create(User(username=name, email=f"{name}@example.org") for name in names)
        new_teams = Team.objects.bulk_create(self._team(number) for number in range(first, first + teams))
        RoundMail.objects.bulk_create(
            RoundMail(team=team, round="evaluation", scores_mailed=True) for team in new_teams
        )
        Inquiry.objects.bulk_create(
            Inquiry(bakeoff=bakeoff, team=team, asked_at=timezone.now(), text="Is there a prize?")
            for team in new_teams
        )
        Membership.objects.bulk_create(
            Membership(team=team, user=user, bakeoff=bakeoff, is_contact=True)
            for team, user in zip(new_teams, users, strict=True)
        )
        entries = Entry.objects.bulk_create(
            Entry(team=team, corpus=self.corpus, track=track)
            for team in new_teams
            for track in bakeoff.tracks
        )
        wanted: list[tuple[Entry, str, str]] = []
        for entry in entries:
            wanted += [(entry, round, label) for track, round, label in plan if track == entry.track]
        runs = self.add_runs(wanted)
        Note.objects.bulk_create(Note(run=run, text="It came late.") for run in runs[1::50])

    def add_runs(self, wanted: list[tuple[Entry, str, str]]) -> list[Run]:
        """Each run is given by its entry, round and id, and copies a system drawn at random."""
        now = timezone.now()
        kinds = self.noise.integers(SYSTEMS, size=len(wanted)).tolist()
        runs = Run.objects.bulk_create(
            self._run(kind, *slot) for kind, slot in zip(kinds, wanted, strict=True)
        )
        for edition in self.editions:
            rounds = [round.slug for round in self.bakeoff.rounds if round.data == edition.split]
            scores = (
                self._score(edition, run, kind)
                for run, kind in zip(runs, kinds, strict=True)
                if run.round in rounds
            )
            Score.objects.bulk_create(scores, batch_size=200)
        LogEntry.objects.bulk_create(
            LogEntry(bakeoff=self.bakeoff, at=now, actor="someone", text=f"Saw run {run.pk}.") for run in runs
        )
        Mail.objects.bulk_create(
            Mail(bakeoff=self.bakeoff, recipient="a@example.org", subject="Receipt", sent_at=now)
            for _ in runs
        )
        return runs

    def _team(self, number: int) -> Team:
        name = f"{self._word()} {number}" if number % 3 == 0 else f"Team {number}"
        return Team(
            bakeoff=self.bakeoff,
            number=number,
            name=name,
            name_key=name.casefold().replace(" ", ""),
            affiliation=f"University {number}",
            country=COUNTRIES[number % len(COUNTRIES)],
            description=f"A *conditional random field* with {number} templates.",
        )

    def _run(self, kind: int, entry: Entry, round: str, label: str) -> Run:
        edition = next(
            edition for edition in self.editions if edition.split == self.bakeoff.round(round).data
        )
        file = self._system(edition, kind).file
        if entry.team.number == 1:  # White space at the end gives each file a different checksum.
            fields = store(File(file.name, file.data + b" " * int(self.noise.integers(1, 100_000))))
        else:
            fields = stand_ins.store(file.name, self.noise.bytes(stand_ins.SIZE))
        return Run(
            entry=entry,
            round=round,
            label=label,
            received_at=timezone.now() if round == "post" else self.bakeoff.deadline,
            due_at=timezone.now(),
            state=State.DONE,
            declaration="A word list." if entry.needs_declaration else "",
            **fields,
        )

    def _score(self, edition: Edition, run: Run, kind: int) -> Score:
        system = self._system(edition, kind)
        shift = float(self.noise.normal(0, 0.005))
        fields = dict(system.fields)
        evidence = system.result.evidence
        assert evidence
        ranking = edition.ranking.key
        moved = {key: round(fields["metrics"][key] + shift, 6) for key in (ranking, "recall", "precision")}
        replicates = evidence.replicates + shift + self.noise.normal(0, 0.002, len(evidence.replicates))
        fields |= {
            "value": moved[ranking],
            "metrics": fields["metrics"] | moved,
            "intervals": {
                key: [round(end + shift, 6) for end in ends] for key, ends in fields["intervals"].items()
            },
            "notices": ["One character differs from the input."] if run.pk % 20 == 0 else [],
            "replicates": replicates.astype("<f8").tobytes(),
            "fingerprints": self.noise.bytes(evidence.fingerprints.nbytes),
        }
        return Score(edition=edition, run=run, **fields)

    def _system(self, edition: Edition, kind: int) -> System:
        return self.systems[edition][kind % len(self.systems[edition])]

    def _systems(self, edition: Edition, files: list[File]) -> list[System]:
        results = scorers.scorer(edition).score(files)
        return [
            System(file, result, Score.fields_of(result)) for file, result in zip(files, results, strict=True)
        ]

    def _word(self) -> str:
        return "".join(chr(self.words.randrange(0x4E00, 0x5E00)) for _ in range(self.words.randint(1, 3)))

    def _text(self, truth: list[list[str]], error_rate: float) -> File:
        """The truth as a run that drops that share of the spaces."""
        lines = []
        for words in truth:
            spaced = [word if self.words.random() < error_rate else f"{word} " for word in words]
            lines.append("".join(spaced).strip() + "\n")
        return File("run.txt", "".join(lines).encode())
