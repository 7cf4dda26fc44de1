"""A step as plain data, so that both the model and the site can take it."""

from tests.site.sequences.model import organizers, teams
from tests.site.sequences.model.record import MINUTE, Refused


class Step:
    """Its name is that of a function in `teams.py` or `organizers.py`. Runs and waiting files go by number."""

    def __init__(self, name, **details):
        self.name = name
        self.details = details

    def __eq__(self, other):
        return repr(self) == repr(other)

    def __repr__(self):
        details = [f"{key}={value!r}" for key, value in self.details.items()]
        return f"Step({', '.join([repr(self.name), *details])})"


def take(record, step):
    """The record a minute later, and the cause if the step is refused. A refused step changes nothing else."""
    after = record.copy()
    after.now += MINUTE
    rule = getattr(teams, step.name, None) or getattr(organizers, step.name)
    try:
        rule(after, **step.details)
    except Refused as refusal:
        after = record.copy()
        after.now += MINUTE
        return after, str(refusal)
    return after, None


OPPOSITES = {
    "disqualify": "reinstate",
    "reinstate": "disqualify",
    "void": "restore",
    "restore": "void",
    "grant": "take_back",
    "take_back": "grant",
    "decline": "approve",
}


def undoing(record, step):
    """The step that undoes one that organizers are about to take, or None."""
    if step.name in OPPOSITES:
        return Step(OPPOSITES[step.name], **step.details)
    if step.name in ("correct", "undo_correction"):
        # Any correction also brings back the runs that stayed out while their team was declined.
        has_stragglers = any(run.is_set_aside and record.fits(run.file, run.round) for run in record.runs)
        return None if has_stragglers else Step("undo_correction")
    if step.name == "upload_for":
        return Step("void", run=len(record.runs))
    if step.name == "exclude" and not record.teams[step.details["team"]].exclusion:
        return Step("include", **step.details)
    if step.name == "extend":
        return Step("end_extension", team=step.details["team"])
    if step.name == "set_primary":
        run = record.runs[step.details["run"]]
        return Step("set_primary", run=record.primary(run.team, run.track).number)
    # Once a run is back, the site forgets its id and its place in the track that it was moved to.
    if step.name == "move" and not record.runs[step.details["run"]].home_id:
        return step
    return None
