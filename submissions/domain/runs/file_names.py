"""File names as the SIGHAN bakeoffs prescribed them: CORPUS_test_result_[TASK_]TRACK[_ID].txt or .utf8."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.utils.translation import gettext

from scoring.refusal import quote
from submissions.domain.rules.visibility import Viewer
from submissions.models import Entry
from submissions.models.runs import run_id
from submissions.models.teams.entry import track_name

NAME = re.compile(r"(.+)_test_result_(.+?)\.(?:txt|utf-?8)")
INITIALS = {"closed": "C", "open": "O"}


@dataclass(frozen=True)
class ParsedName:
    """What a name says. With an entry, it says where the file goes; otherwise `doubt` says why not."""

    is_conventional: bool
    entry: Entry | None = None
    label: str = ""
    doubt: str = ""


def example(entry: Entry) -> str:
    return f"{entry.corpus.slug}_test_result_{entry.corpus.task.upper()}_{_mark(entry.track)}_a.utf8"


def parse(member: Viewer, file_name: str) -> ParsedName:
    match = NAME.fullmatch(PurePosixPath(file_name).name.lower())
    if not match:
        return ParsedName(False, doubt=gettext("Its name does not follow the convention."))
    slug, rest = match.groups()
    # All corpora are tried, not only the team's: a name that could mean two is never settled by the entries.
    places = [
        (corpus, track, found[1] or "")
        for corpus in member.corpora
        if corpus.slug == slug
        for track in member.bakeoff.tracks
        if (found := re.fullmatch(_pattern(corpus.task, track), rest))
    ]
    if not places:
        if any(corpus.slug == slug for corpus in member.corpora):
            return ParsedName(
                True,
                doubt=gettext("This bakeoff has no task and track %(place)s for %(corpus)s.")
                % {"place": quote(rest.upper()), "corpus": slug},
            )
        return ParsedName(
            True, doubt=gettext("This bakeoff has no corpus %(corpus)s.") % {"corpus": quote(slug)}
        )
    corpus, track, label = places[0]
    if len(places) > 1:
        meanings = gettext(" or ").join(f"{corpus}, {track} track" for corpus, track, _ in places)
        return ParsedName(
            True, label=label, doubt=gettext("Its name could mean %(meanings)s.") % {"meanings": meanings}
        )
    for entry in member.entries:
        if (entry.corpus, entry.track) == (corpus, track):
            return ParsedName(True, entry, label)
    return ParsedName(
        True,
        label=label,
        doubt=gettext("Its name says %(corpus)s, %(track)s track, which you have not entered.")
        % {"corpus": corpus, "track": track_name(track)},
    )


def _mark(track: str) -> str:
    return INITIALS.get(track, track)


def _pattern(task: str, track: str) -> str:
    tracks = "|".join(map(re.escape, {track, _mark(track).lower()}))
    return rf"(?:{re.escape(task)}_)?(?:{tracks})(?:_({run_id.STORED.pattern}))?"
