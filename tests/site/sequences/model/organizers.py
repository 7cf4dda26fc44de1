"""The steps that organizers, the operator and the clock can take. Each changes the record, or raises Refused."""

from tests.site.sequences.model.record import RESOURCES, SCORES_RELEASE, TRACKS, other, require
from tests.site.sequences.model.teams import admit, carry_over, forget_choice

# Rulings on a run


def disqualify(record, run):
    run = record.runs[run]
    require(record.stands(run) and not run.is_disqualified, "does not stand")
    run.is_disqualified = True
    run.notes.append(f"Disqualified: {record.reason}")


def reinstate(record, run):
    run = record.runs[run]
    require(run.is_disqualified, "not disqualified")
    require(not record.teams[run.team].is_declined, "declined")
    run.is_disqualified = False
    run.notes.append(f"Reinstated: {record.reason}")


def move(record, run):
    """To the other track. A run that goes back gets its id again, unless the team has used that since."""
    run = record.runs[run]
    require(record.stands(run), "does not stand")
    place = run.team, other(run.track), run.round
    if run.home_id:
        is_reused = any(each.id == run.home_id for each in record.runs_in(*place))
        id = record.free_id(*place) if is_reused else run.home_id
        home_id = None
        forget_choice(record, run)
    else:
        id = record.free_id(*place, wanted=run.id)
        home_id = run.id
    for each in record.with_same_id(run):
        each.home_id = home_id
    carry_over(record, run, id)
    run.notes.append(f"Moved: {record.reason}")


def set_primary(record, run):
    run = record.runs[run]
    require(record.stands(run) and run.round == "evaluation", "does not stand")
    require(record.shape.lets_choose, "not chosen")
    require(not run.is_disqualified, "disqualified")
    require(run is not record.primary(run.team, run.track), "primary already")
    record.entries[run.team, run.track].chosen_id = run.id
    run.notes.append(f"Made: {record.reason}")


def upload_for(record, team, track, id, file, received_at, waive_quota):
    if waive_quota and not any(record.attempts(team, track, "evaluation")):
        record.add_grants(team, track, 1)
    received_at = received_at or record.now
    run = admit(record, team, track, "evaluation", id, file, received_at, RESOURCES, ignore_held=waive_quota)
    run.is_by_organizers = True
    run.notes.insert(0, f"Uploaded: {record.reason}")
    record.entries[team, track].is_entered = True


def void(record, run):
    run = record.runs[run]
    require(run.is_by_organizers and not run.is_void, "cannot be voided")
    require(not run.is_disqualified, "disqualified")
    if record.replaced_by(run):
        require(run.home_id is None, "must be moved back first")
        _let_back_in(record, run)
    run.is_void = True
    run.notes.append(f"Voided: {record.reason}")


def restore(record, run):
    run = record.runs[run]
    require(run.is_void, "not void")
    _let_back_in(record, run)
    run.is_void = False
    run.notes.append(f"Restored: {record.reason}")


def queue_again(record, run):
    """For a run that stayed out when a correction was undone, because its team was declined then."""
    run = record.runs[run]
    require(run.is_set_aside and record.fits(run.file, run.round), "does not fit")
    require(not record.teams[run.team].is_declined, "declined")
    _fit_to_truth(record, run)
    if record.stands(run):
        _let_back_in(record, run)


def _let_back_in(record, run):
    require(not record.teams[run.team].is_declined, "declined")
    record.entries[run.team, run.track].is_entered = True


# Decisions on a team


def grant(record, team, track):
    require(not record.teams[team].is_declined, "declined")
    require(record.entries[team, track].is_entered, "not entered")
    require(record.now <= record.deadline_of(team), "closed")
    record.add_grants(team, track, 1)


def take_back(record, team, track):
    require(not record.teams[team].is_declined, "declined")
    require(record.entries[team, track].is_entered, "not entered")
    _regular, granted = record.attempts(team, track, "evaluation")
    require(granted, "no unused grant")
    record.add_grants(team, track, -1)


def extend(record, team, until):
    require(not record.teams[team].is_declined, "declined")
    require(until and max(record.now, record.closes) < until <= record.last_extension, "gives nothing")
    record.teams[team].extended_to = until


def end_extension(record, team):
    require(not record.teams[team].is_declined, "declined")
    require(record.teams[team].extended_to, "no extension")
    record.teams[team].extended_to = None


def decline(record, team):
    runs = [run for track in TRACKS for run in record.standing(team, track, "evaluation")]
    require(not record.teams[team].is_declined, "declined")
    require(all(run.is_disqualified for run in runs), "has evaluation runs")
    record.teams[team].is_declined = True


def approve(record, team):
    if record.teams[team].is_declined:
        record.teams[team].is_declined = False
        record.teams[team].approved_again_at = record.now


def exclude(record, team):
    record.teams[team].exclusion = f"The: {record.reason}"


def include(record, team):
    require(record.teams[team].exclusion, "not left out")
    record.teams[team].exclusion = None


# The whole bakeoff


def correct(record, truth):
    stood = [run for run in record.runs if record.stands(run)]
    record.earlier_truth = record.truth
    record.truth = truth
    for run in record.runs:
        _fit_to_truth(record, run)

    gained = [run for run in record.runs if record.stands(run) and run not in stood]
    for run in gained:
        record.entries[run.team, run.track].is_entered = True
    compensated = {(run.team, run.track) for run in gained if run.round == "evaluation"}
    for run in stood:
        if run.round == "evaluation" and not run.counts and (run.team, run.track) not in compensated:
            require(record.now <= record.deadline_of(run.team), "costs a run after the deadline")


def _fit_to_truth(record, run):
    fits = record.fits(run.file, run.round)
    stays_out = record.teams[run.team].is_declined and run.round == "evaluation" and not run.is_disqualified
    if not fits and not run.is_set_aside:
        run.is_set_aside = True
        run.notes.append("does not fit")
    elif fits and run.is_set_aside and not stays_out:
        run.is_set_aside = False
        run.notes.remove("does not fit")


def undo_correction(record):
    require(record.earlier_truth, "no correction")
    correct(record, record.earlier_truth)


def move_deadline(record, to):
    require(record.now <= to <= SCORES_RELEASE, "in the past")
    record.deadline = to


def reload(record):
    """Loading the unchanged manifest changes nothing, whether it is refused or not."""


def wait(record, until):
    record.now = max(record.now, until)
