"""Trying a file without uploading it."""

from scoring import File, Refusal
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import input_check, intake, rate_limits
from submissions.models import Entry, Round


def check(member: Viewer, entry: Entry, round: Round, file: File) -> list[str]:
    """What an upload would say of the file: a Refusal, or notices. It uses no attempt, and keeps nothing."""
    intake.require_access(member, entry)
    if reason := schedule.why_closed(entry.team, entry.corpus, round, member.now):
        raise Refusal(reason)
    rate_limits.count_check(member)
    return input_check.check(entry, round, file, member.now)
