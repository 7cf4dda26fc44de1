"""Plays each step on the model and on the site, and then holds the two against each other."""

from tests.site.sequences.model import steps, views
from tests.site.sequences.model.record import RESULTS_PUBLIC, TEAMS, TRACKS

# Steps of which the team gets a mail with the reason.
TOLD = {"disqualify", "reinstate", "move", "set_primary", "void", "restore"}
TOLD |= {"grant", "take_back", "extend", "end_extension", "decline", "exclude"}


class Game:
    """`site` is the real site, and `record` is the model."""

    def __init__(self, site, record, clock):
        self.site = site
        self.record = record
        self.clock = clock
        self.undoing = None  # The step that would undo the last one.
        self.tables_before = None  # The site's tables before the last step.
        clock.now = record.now
        site.sign_in()
        self.tables = self._read_tables()

    def set_up(self, *opening):
        """Take steps that must all be allowed, without the time that it takes to look at the site after each."""
        for step in opening:
            assert self._take(step) == (True, None)
        self.undoing = None
        self.tables = self._read_tables()

    def play(self, step):
        """Says whether the site carried the step out."""
        before = self.record
        is_done, refusal = self._take(step)
        tables = self._read_tables()

        self._check_promises(step, is_done, tables)
        if step.name != "reload":
            assert is_done == (refusal is None), f"The model says: {refusal or 'allowed'}."
        self._check_tables(tables)
        self._check_teams()
        self._check_runs(self._changed_runs(before))
        if is_done:
            self._check_mail(step, before)

        self.undoing = steps.undoing(before, step) if is_done else None
        self.tables_before = self.tables
        self.tables = tables
        return is_done

    def _take(self, step):
        """Whether the site carried it out, and why the model refuses it."""
        self.record, refusal = steps.take(self.record, step)
        self.clock.now = self.record.now
        return self.site.take(self.record, step), refusal

    def _read_tables(self):
        """The final ones, as organizers see them, which is at any time."""
        has_post = self.record.now >= RESULTS_PUBLIC and "post" in self.record.shape.slugs
        rounds = ["evaluation", "post"] if has_post else ["evaluation"]
        return {
            (track, round): self.site.organizer.table(track, round, live=0)
            for track in TRACKS
            for round in rounds
        }

    def _check_promises(self, step, is_done, tables):
        """These compare the site only with itself, so a slip in the model cannot hide a broken one."""
        if step == self.undoing and is_done:
            assert _without_notes(tables) == _without_notes(self.tables_before), (
                "Undoing restores the tables."
            )
        if step.name == "reload" or not is_done:
            assert _rows(tables) == _rows(self.tables), "A reload or a refused step changes no table."
        lifted = _disqualifications(self.tables) - _disqualifications(tables)
        assert len(lifted) == 0 or (step.name == "reinstate" and len(lifted) == 1), (
            "A disqualified row stays."
        )

    def _check_tables(self, tables):
        for (track, round), rows in tables.items():
            assert rows == views.table(self.record, track, round)
            assert self.site.visitor.table(track, round) == views.public_table(self.record, track, round)

    def _check_teams(self):
        for team, track in zip(TEAMS, TRACKS, strict=True):
            member = self.site.members[team]
            assert member.attempts() == views.attempts(self.record, team)
            assert member.receipts(self.site.numbers) == views.receipts(self.record, team)
            assert member.table(track, "evaluation") == views.public_table(self.record, track, "evaluation")

    def _changed_runs(self, before):
        """A run's page is slow to read, so that is done when the run changes, and when the results come out."""
        if before.now < RESULTS_PUBLIC <= self.record.now:
            return self.record.runs
        earlier = {run.number: (repr(run), before.stands(run)) for run in before.runs}
        return [
            run for run in self.record.runs if earlier.get(run.number) != (repr(run), self.record.stands(run))
        ]

    def _check_runs(self, runs):
        for run in runs:
            number = self.site.numbers[run.number]
            assert self.site.visitor.run_page(number) == views.run_page(self.record, run)
            [rival] = [member for team, member in self.site.members.items() if team != run.team]
            assert rival.read(f"runs/{number}") is None

    def _check_mail(self, step, before):
        told = set()
        if step.name in TOLD:
            told.add(step.details.get("team") or before.runs[step.details["run"]].team)
        if step.name in ("correct", "undo_correction"):
            told |= {run.team for run in before.runs if _has_come_or_gone(before, self.record, run.number)}
        for team in told:
            assert self.record.reason in self.site.members[team].person.mail[-1].body


def _has_come_or_gone(before, after, number):
    return before.stands(before.runs[number]) != after.stands(after.runs[number])


def _rows(tables):
    return [(place, row) for place, rows in tables.items() for row in rows]


def _without_notes(tables):
    return [(place, row._replace(notes=[])) for place, row in _rows(tables)]


def _disqualifications(tables):
    """Each disqualified row, by the note that gives the reason."""
    rows = [row for _place, row in _rows(tables) if row.is_disqualified]
    return {[note for note in row.notes if note.startswith("Disqualified")][-1] for row in rows}
