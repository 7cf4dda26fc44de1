"""The steps that a team can take. Each changes the record, or raises Refused."""

from tests.site.sequences.model.record import (
    RESOURCES,
    RESULTS_PUBLIC,
    TRACKS,
    Run,
    WaitingFile,
    other,
    require,
)


def upload(record, team, track, round, id, file):
    """Teams name their resources in either track, so that they can change a run's track later."""
    require(record.entries[team, track].is_entered, "not entered")
    admit(record, team, track, round, id, file, record.now, RESOURCES)


def upload_unnamed(record, team, file):
    """The site must ask what this file is. It holds an attempt of the entry that has the most."""
    require(not record.teams[team].is_declined, "declined")
    require(record.is_open(team, "evaluation", record.now), "closed")
    entered = [track for track in TRACKS if record.entries[team, track].is_entered]
    left = {track: sum(record.attempts(team, track, "evaluation")) for track in entered}
    require(any(left.values()), "no attempt to hold")
    record.waiting_files.append(WaitingFile(team, file, record.now, held_track=max(left, key=left.get)))


def place(record, waiting, track, id):
    waiting = record.waiting_files[waiting]
    require(record.still_waits(waiting), "lapsed")
    require(record.entries[waiting.team, track].is_entered, "not entered")
    resources = RESOURCES if track == "open" else ""
    file = waiting.file
    admit(
        record, waiting.team, track, "evaluation", id, file, waiting.arrived_at, resources, ignore_held=True
    )
    waiting.is_settled = True


def leave_out(record, waiting):
    record.waiting_files[waiting].is_settled = True


def choose_primary(record, run):
    run = _changeable(record, run)
    require(run.round == "evaluation", "not an evaluation run")
    require(record.shape.lets_choose, "not chosen")
    record.entries[run.team, run.track].chosen_id = run.id


def withdraw(record, run):
    _changeable(record, run).is_withdrawn = True


def change_track(record, run):
    run = _changeable(record, run)
    track = other(run.track)
    moving = record.with_same_id(run)
    require(run.round == "evaluation", "not an evaluation run")
    require(not run.home_id, "moved by the organizers")
    require(not any(each.is_disqualified for each in moving), "a disqualified run has its id")
    _refuse_disqualified_file(record, run.team, track, run.round, run.file)
    require(run.resources or track == "closed", "no resources")
    regular, _granted = record.attempts(run.team, track, run.round)
    require(regular >= sum(each.counts and not each.uses_grant for each in moving), "no attempt")
    forget_choice(record, run)
    carry_over(record, run, record.free_id(run.team, track, run.round, wanted=run.id))


def declare_earlier_use(record, team, has_used):
    require(any(record.entries[team, track].is_entered for track in TRACKS), "not entered")
    require(record.now <= record.deadline_of(team), "too late")
    record.teams[team].has_used_corpus = has_used


def give_up(record, team, track):
    require(record.entries[team, track].is_entered, "not entered")
    require(record.now <= record.deadline_of(team), "too late")
    require(not record.standing(team, track, "evaluation"), "has evaluation runs")
    practice_runs = record.standing(team, track, "practice")
    require(not any(run.is_disqualified for run in practice_runs), "disqualified")
    record.entries[team, track].is_entered = False
    for run in practice_runs:
        run.is_withdrawn = True


def enter(record, team, track):
    require(not record.deadline_of(team) < record.now < RESULTS_PUBLIC, "too late")
    record.entries[team, track].is_entered = True


# What the organizers' steps share with these


def admit(record, team, track, round, id, file, received_at, resources, *, ignore_held=False):
    require(not record.teams[team].is_declined, "declined")
    require(record.is_open(team, round, received_at), "closed")
    regular, granted = record.attempts(team, track, round, ignore_held=ignore_held)
    require(regular or granted, "no attempt")
    require(record.fits(file, round), "does not fit")
    is_id_barred = any(run.is_disqualified and run.id == id for run in record.runs_in(team, track, round))
    require(not is_id_barred, "id of a disqualified run")
    _refuse_disqualified_file(record, team, track, round, file)

    id = id or record.free_id(team, track, round)
    run = Run(len(record.runs), team, track, round, id, file, received_at, resources, uses_grant=not regular)
    record.runs.append(run)
    approved_at = record.teams[team].approved_again_at
    if round == "evaluation" and received_at > record.closes:
        run.notes.append("under an extension")
    if round == "evaluation" and approved_at and approved_at > record.closes:
        run.notes.append("approved late")
    return run


def carry_over(record, run, id):
    """To the other track. All runs with its id go along, and each takes its attempt with it."""
    moving = record.with_same_id(run)
    if grants := sum(each.counts and each.uses_grant for each in moving):
        record.add_grants(run.team, run.track, -grants)
        record.add_grants(run.team, other(run.track), grants)
    record.entries[run.team, other(run.track)].is_entered = True
    for each in moving:
        each.track = other(each.track)
        each.id = id


def forget_choice(record, run):
    entry = record.entries[run.team, run.track]
    if run.round == "evaluation" and entry.chosen_id == run.id:
        entry.chosen_id = None


def _changeable(record, number):
    run = record.runs[number]
    require(run.round != "evaluation" or record.now <= record.deadline_of(run.team), "too late")
    require(not run.is_disqualified, "disqualified")
    require(record.stands(run), "does not stand")
    return run


def _refuse_disqualified_file(record, team, track, round, file):
    runs = record.runs_in(team, track, round) + record.moved_from(team, track, round)
    require(not any(run.is_disqualified and run.file == file for run in runs), "file of a disqualified run")
