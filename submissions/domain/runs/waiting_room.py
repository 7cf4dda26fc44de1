"""Keeping a file that waits for its team's answer: the room that it takes, and the attempt that it holds."""

import math

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext

from scoring import File
from submissions.domain.results import team_runs
from submissions.domain.rules import waiting_files
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import loose_names
from submissions.models import Entry, Round, UploadPart

MOST_FILES = 200


def unpacked_limit() -> int:
    return 8 * int(settings.UPLOAD_BYTES)


def hold(member: Viewer, part: UploadPart, file: File, question: str, page_entry: Entry | None) -> None:
    team = part.upload.team
    round = part.upload.in_round
    data = UploadPart.packed(file)
    # A file that fits none of the team's corpora may be for one that the team has yet to enter.
    candidates = loose_names.entries_that_fit(member, round, file) or member.entries
    with transaction.atomic():
        list(team.entries.select_for_update().order_by("pk"))  # So that two files cannot hold one attempt.
        held_entry = _entry_with_attempt(member, round, candidates, likely=[part.entry, page_entry])
        if not _has_room(waiting_files.of_team(team, member.now), len(file.data), len(data)):
            part.message = gettext(
                "%(question)s Too many files wait for your answer already. Settle those, then send it again."
            ) % {"question": question}
        elif held_entry is None:
            part.message = gettext(
                "%(question)s A file holds an attempt while it waits for your answer, and your entries have none left."
            ) % {"question": question}
        else:
            part.data = data
            part.waiting_bytes = len(file.data)
            part.held_entry = held_entry
            part.message = question
        part.save()


def _has_room(waiting: QuerySet[UploadPart], size: int, packed_size: int) -> bool:
    """A team's waiting files together have the limits of one upload."""
    sizes = waiting.aggregate(unpacked=Sum("waiting_bytes", default=0), packed=Sum(Length("data"), default=0))
    return bool(
        waiting.count() < MOST_FILES
        and sizes["unpacked"] + size <= unpacked_limit()
        and sizes["packed"] + packed_size <= settings.UPLOAD_BYTES
    )


def _entry_with_attempt(
    member: Viewer, round: Round, candidates: list[Entry], likely: list[Entry | None]
) -> Entry | None:
    """An entry that the file is likely to be for, or else the one that can best spare an attempt."""
    attempts_left = {}
    for history in team_runs.of_entries(member, candidates):
        for allowance in history.allowances:
            if allowance.round == round and allowance.left != 0:
                attempts_left[history.entry] = math.inf if allowance.left is None else allowance.left
    for entry in likely:
        if entry in attempts_left:
            return entry
    return max(attempts_left, key=lambda entry: attempts_left[entry], default=None)
