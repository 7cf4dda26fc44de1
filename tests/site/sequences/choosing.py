"""Which step comes next. The site takes a tenth of a second a step, so the model first sorts out the dull ones."""

from collections import defaultdict
from itertools import product

from tests.site.sequences.model import steps
from tests.site.sequences.model.record import (
    DAY,
    DEVELOPMENT_TRUTH,
    HOUR,
    MINUTE,
    NEVER,
    RESULTS_PUBLIC,
    SCORES_RELEASE,
    TEAMS,
    TEST_RELEASE,
    TRACKS,
    File,
)
from tests.site.sequences.model.steps import Step
from tests.site.sequences.situations import situations

TRUTHS = [File("spring", 0), File("spring", 25), File("river", 0)]
SPLITS = [3, 12, 30]
IDS = ["", "a", "b"]  # Without one, a run gets the next free id.
TRIED = 12  # Of the possible steps of each kind.

# How often each kind of step is taken, when all are equally interesting.
WEIGHTS = {
    "upload": 8,
    "upload_unnamed": 6,
    "place": 3,
    "leave_out": 1,
    "choose_primary": 4,
    "withdraw": 2,
    "change_track": 4,
    "declare_earlier_use": 1,
    "give_up": 2,
    "enter": 1,
    "disqualify": 3,
    "reinstate": 2,
    "move": 2,
    "set_primary": 2,
    "upload_for": 2,
    "void": 2,
    "restore": 3,
    "queue_again": 3,
    "grant": 2,
    "take_back": 3,
    "extend": 3,
    "end_extension": 1,
    "decline": 2,
    "approve": 3,
    "exclude": 1,
    "include": 1,
    "correct": 1,
    "undo_correction": 1,
    "move_deadline": 1,
    "reload": 2,
}
REFUSED = 0.15  # A factor on the weight of a step that the rules refuse.
RARE = 10  # Added to the weight of a step that leads to a situation which this game has not had yet.
UNDOING = 0.25  # The share of rulings and corrections that are undone at once.


def next_step(record, undoing, met, random):
    """`undoing` is the step that would undo the last, if any. `met` has the situations that the game has had."""
    if undoing and random.random() < UNDOING:
        return undoing
    # Teams can do most before the deadline, so a game lingers there.
    share_of_waits = 0.05 if record.now < record.deadline else 0.12
    if random.random() < share_of_waits:
        return _wait(record, random)
    return _action(record, met, random)


def _action(record, met, random):
    by_outcome = defaultdict(list)
    for step in _candidates(record, random):
        after, refusal = steps.take(record, step)
        is_new = bool(situations(record, step, after, refusal) - met)
        by_outcome[step.name, bool(refusal), is_new].append(step)

    weights = [
        WEIGHTS[name] * (REFUSED if is_refused else 1) + (RARE if is_new else 0)
        for name, is_refused, is_new in by_outcome
    ]
    [alike] = random.choices(list(by_outcome.values()), weights)
    return random.choice(alike)


def _candidates(record, random):
    for name in WEIGHTS:
        options = _options(record, name)
        combinations = list(product(*options.values()))
        for values in random.sample(combinations, min(TRIED, len(combinations))):
            yield Step(name, **dict(zip(options, values, strict=True)))
    # A team tries to get a disqualified run back in. Chance would seldom pick the same file.
    for run in record.runs:
        if run.is_disqualified:
            id = random.choice(["", run.id])
            yield Step("upload", team=run.team, track=run.track, round=run.round, id=id, file=run.file)


def _wait(record, random):
    """Until shortly before one of the next moments at which the rules change. Each step then takes a minute."""
    deadlines = {record.deadline_of(team) for team in TEAMS}
    moments = {*deadlines, *(deadline + HOUR for deadline in deadlines), SCORES_RELEASE, RESULTS_PUBLIC}
    coming = sorted(moment for moment in moments if record.now + 3 * MINUTE < moment < NEVER)
    moment = random.choice(coming[:2]) if coming else record.now + DAY
    return Step("wait", until=moment - random.choice([0, 1, 3]) * MINUTE)


def _options(record, name):
    """For each detail of that kind of step, the values that it can take."""
    teams = {"team": TEAMS}
    entries = {"team": TEAMS, "track": TRACKS}
    files = [File(record.truth.text, split) for split in SPLITS]
    unsettled = [number for number, file in enumerate(record.waiting_files) if not file.is_settled]
    deadline = record.deadline
    match name:
        case "upload":
            return entries | _uploads(record, files)
        case "upload_unnamed":
            return teams | {"file": files}
        case "place":
            return {"waiting": unsettled, "track": TRACKS, "id": IDS}
        case "leave_out":
            return {"waiting": unsettled}
        case "queue_again":
            return {"run": [run.number for run in record.runs if run.is_set_aside]}
        case "upload_for":
            times = [None, TEST_RELEASE + MINUTE, min(record.now, deadline)]
            return entries | {"id": IDS, "file": files, "received_at": times, "waive_quota": [False, True]}
        case "declare_earlier_use":
            return teams | {"has_used": [True, False]}
        case "give_up" | "enter" | "grant" | "take_back":
            return entries
        case "extend":
            return teams | {"until": [deadline + DAY, SCORES_RELEASE, SCORES_RELEASE + MINUTE, None]}
        case "end_extension" | "decline" | "exclude" | "include":
            return teams
        case "approve":
            return {"team": [team for team in TEAMS if record.teams[team].is_declined]}
        case "correct":
            return {"truth": [truth for truth in TRUTHS if truth != record.truth]}
        case "move_deadline":
            return {"to": [deadline + DAY]}
        case "undo_correction" | "reload":
            return {}
    return {"run": range(len(record.runs))}


def _uploads(record, files):
    rounds = ["evaluation", "evaluation", "practice"]
    if record.now >= RESULTS_PUBLIC and "post" in record.shape.slugs:
        rounds = ["post", "post", "post", "evaluation"]
    return {"round": rounds, "id": IDS, "file": [*files, DEVELOPMENT_TRUTH]}
