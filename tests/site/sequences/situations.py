"""The rare situations that a game should reach. The choice of steps steers towards them, and the test counts them."""

from tests.site.sequences.model.record import DEADLINE, HOUR, RESULTS_PUBLIC, other

# Refusals that take several steps to set up, by the step's name and the model's cause.
RARE_REFUSALS = {
    ("upload", "id of a disqualified run"),
    ("upload", "file of a disqualified run"),
    ("upload", "no attempt"),
    ("upload", "declined"),
    ("place", "lapsed"),
    ("withdraw", "disqualified"),
    ("change_track", "disqualified"),
    ("change_track", "a disqualified run has its id"),
    ("change_track", "moved by the organizers"),
    ("change_track", "no attempt"),
    ("give_up", "disqualified"),
    ("reinstate", "declined"),
    ("restore", "declined"),
    ("void", "declined"),
    ("grant", "closed"),
    ("correct", "costs a run after the deadline"),
}


def situations(before, step, after, refusal):
    if refusal:
        return {f"{step.name} refused: {refusal}"} if (step.name, refusal) in RARE_REFUSALS else set()
    facts = _of_whole_bakeoff(before, step, after)
    if "run" in step.details:
        facts |= _of_ruling(before, step, after)
    if len(after.runs) > len(before.runs):
        facts |= _of_new_run(step, after)
    return {f"{step.name}: {fact}" for fact, holds in facts.items() if holds}


def _of_new_run(step, after):
    run = after.runs[-1]
    return {
        "replaces a run": after.replaced_by(run),
        "came before the run with its id": not after.stands(run),
        "uses a grant": run.uses_grant,
        "under an extension": "under an extension" in run.notes,
        "after the deadline": run.round == "evaluation" and after.now > after.deadline_of(run.team),
        "in the post round": run.round == "post",
        "in the closed track": step.name == "place" and run.track == "closed",
    }


def _of_ruling(before, step, after):
    run = before.runs[step.details["run"]]
    is_late = run.round == "evaluation" and after.now > after.deadline_of(run.team)
    facts = {
        "a primary run after the deadline": is_late and run is before.primary(run.team, run.track),
        "a post run": run.round == "post",
    }
    if step.name in ("move", "change_track"):
        facts["back"] = run.home_id
        facts["its id is taken"] = after.runs[run.number].id != (run.home_id or run.id)
        facts["with a grant"] = run.uses_grant
        facts["with a replaced run"] = before.replaced_by(run)
        facts["disqualified"] = run.is_disqualified
    if step.name == "reinstate":
        facts["after a move"] = before.moved_from(run.team, other(run.track), run.round)
        facts["does not fit"] = run.is_set_aside
    if step.name == "void":
        facts["the replaced run stands again"] = before.replaced_by(run)
    if step.name == "restore":
        facts["beside a disqualified run"] = any(each.is_disqualified for each in before.with_same_id(run))
        facts["beyond the quota"] = not any(before.attempts(run.team, run.track, run.round))
    return facts


def _of_whole_bakeoff(before, step, after):
    if step.name in ("correct", "undo_correction"):
        pairs = list(zip(before.runs, after.runs, strict=True))
        lost = [new for old, new in pairs if new.is_set_aside and not old.is_set_aside]
        regained = [old for old, new in pairs if old.is_set_aside and not new.is_set_aside]
        return {
            "sets runs aside": lost,
            "sets a disqualified run aside": any(run.is_disqualified for run in lost),
            "brings runs back": regained,
            "brings back to an entry that was given up": any(
                not before.entries[run.team, run.track].is_entered for run in regained
            ),
            "with a declined team": any(before.teams[run.team].is_declined for run in lost + regained),
            "after the results": after.now >= RESULTS_PUBLIC,
        }
    if step.name == "reload":
        listed = before.runs[0]
        return {
            "after a correction": before.earlier_truth,
            "after a new deadline": before.deadline != DEADLINE,
            "after a change to its run": listed.notes or not before.stands(listed) or listed.track == "open",
        }
    if step.name == "upload_unnamed":
        team = step.details["team"]
        return {
            "holds the last attempt": not any(
                after.attempts(team, after.waiting_files[-1].held_track, "evaluation")
            ),
            "in the last hour": after.now + HOUR > after.deadline_of(team),
        }
    if step.name in ("decline", "give_up", "declare_earlier_use"):
        runs = [run for run in before.runs if run.team == step.details["team"]]
        return {
            "with a disqualified run": any(run.is_disqualified for run in runs),
            "with a run set aside": any(run.is_set_aside for run in runs),
        }
    return {}
