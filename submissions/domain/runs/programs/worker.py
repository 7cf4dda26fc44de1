"""What a worker for organizers' own scorers does with a message."""

from submissions.domain.common import sandboxing
from submissions.domain.runs import scoring_queue
from submissions.domain.runs.programs import remainders, turns


def work_next(seconds: float) -> None:
    """Take the first turn that fits the message's time limit. While scorers are off, all waits for a later sweep."""
    if sandboxing.problem():
        return
    for turn in turns.ready():
        if turns.seconds_for(turn.lane, turn.time_limit) > seconds:
            continue
        if claim := turns.claim(turn):
            attempt = scoring_queue.attempt if turn.lane == turns.Lane.SCORES else remainders.attempt
            attempt(claim.pk, claim.token)
            turns.wake()
            return
