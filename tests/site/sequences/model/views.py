"""What each role should see of the record."""

from typing import NamedTuple

from tests.site.sequences.model.record import (
    RESULTS_PUBLIC,
    ROUNDS,
    SCORES_RELEASE,
    TEAMS,
    TEST_RELEASE,
    TRACKS,
)


class Row(NamedTuple):
    team: str
    id: str
    score: float | None
    rank: int | None
    is_disqualified: bool
    notes: list[str]


class Receipt(NamedTuple):
    """A run, as its team sees it."""

    track: str
    round: str
    id: str
    received_at: str
    resources: str
    stands: bool
    is_primary: bool
    replaced: int | None
    score: float | None


def table(record, track, round, *, live=False):
    """Best first, with the runs of teams that are left out, and then the disqualified runs, at the foot."""

    def score(run):
        return record.score(run, live=live)

    runs = [run for team in TEAMS for run in record.standing(team, track, round) if _is_listed(record, run)]
    excluded = [team for team in TEAMS if record.teams[team].exclusion and round == "evaluation"]
    runs.sort(
        key=lambda run: (run.is_disqualified, run.team in excluded, -(score(run) or 0), run.team, run.id)
    )
    if round == "evaluation":
        ranked = [run for run in runs if run is record.primary(run.team, track) and run.team not in excluded]
    else:
        eligible = [run for run in runs if not run.is_disqualified]
        bests = [record.best(run for run in eligible if run.team == team) for team in TEAMS]
        ranked = [run for run in bests if run]

    rows = []
    for run in runs:
        rank = None
        if run in ranked:
            rank = 1 + sum(score(rival) > score(run) for rival in ranked)
        notes = [*run.notes, "earlier use"] if record.teams[run.team].has_used_corpus else run.notes
        notes = [*notes, *_exclusion_notes(record, run)]
        rows.append(Row(run.team, run.id, score(run), rank, run.is_disqualified, notes))
    return rows


def public_table(record, track, round):
    """As a visitor or a team sees it."""
    if record.now < record.first_table(round):
        return None
    return table(record, track, round, live=record.now < RESULTS_PUBLIC)


def attempts(record, team):
    """For each of the team's entries, and each round that is open to it."""
    return {
        (track, round): sum(record.attempts(team, track, round))
        for track in TRACKS
        for round in ROUNDS
        if record.entries[team, track].is_entered and record.is_open(team, round, record.now)
    }


def receipts(record, team):
    """By the run's number."""
    runs = [run for run in record.runs if run.team == team and record.entries[team, run.track].is_entered]
    return {run.number: _receipt(record, run) for run in runs}


def run_page(record, run):
    """What a visitor finds at the run's permanent address: its state and its notes, or None."""
    if run.round == "practice" or record.now < record.first_table(run.round):
        return None
    notes = [*run.notes, *_exclusion_notes(record, run)]
    if run.is_disqualified:
        return "disqualified", notes
    if run.is_withdrawn:
        was_listed = run.round == "post" or record.first_table(run.round) == TEST_RELEASE
        return ("withdrawn", run.notes) if was_listed else None
    if not run.counts:
        return "gone", run.notes
    if record.stands(run):
        return ("listed", notes) if _is_listed(record, run) else None
    return ("superseded", run.notes) if run.round == "post" else None


def _exclusion_notes(record, run):
    note = record.teams[run.team].exclusion
    return [note] if note and run.round == "evaluation" else []


def _is_listed(record, run):
    is_barred = run.round == "evaluation" and record.teams[run.team].has_used_corpus
    return run.is_disqualified or not is_barred


def _receipt(record, run):
    replaced = record.replaced_by(run)
    is_released = run.round == "practice" or record.now >= SCORES_RELEASE or not record.shape.holds_scores
    return Receipt(
        run.track,
        run.round,
        run.id,
        f"{run.received_at:%Y-%m-%dT%H:%M:%SZ}",
        run.resources,
        stands=record.stands(run),
        is_primary=run is record.primary(run.team, run.track),
        replaced=replaced.number if replaced else None,
        score=record.score(run, live=not is_released) if is_released or record.shape.has_live_share else None,
    )
