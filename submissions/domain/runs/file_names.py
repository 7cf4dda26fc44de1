"""File names as the SIGHAN bakeoffs prescribed them: CORPUS_test_result_[TASK_]TRACK[_ID].txt or .utf8."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from django.utils.translation import gettext

from scoring.refusal import quote
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Entry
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
    return (
        f"{entry.corpus.slug}_test_result_{entry.corpus.task.upper()}_{short_track_name(entry.track)}_a.utf8"
    )


def is_conventional(file_name: str) -> bool:
    return _match(file_name) is not None


def _match(file_name: str) -> re.Match[str] | None:
    return NAME.fullmatch(PurePosixPath(file_name).name.lower())


def parse(member: Viewer, file_name: str) -> ParsedName:
    match = _match(file_name)
    if not match:
        return ParsedName(is_conventional=False, doubt=gettext("Its name does not follow the convention."))
    slug, ending = match.groups()
    # All corpora are tried, and not only the team's, so that its entries never settle an ambiguous name.
    corpora = [corpus for corpus in member.corpora if corpus.slug == slug]
    if not corpora:
        return _doubtful(gettext("This bakeoff has no corpus %(corpus)s.") % {"corpus": quote(slug)})

    meanings = _meanings(ending, corpora)
    if not meanings:
        doubt = gettext("This bakeoff has no task and track %(place)s for %(corpus)s.")
        return _doubtful(doubt % {"place": quote(ending.upper()), "corpus": slug})
    corpus, track, label = meanings[0]
    if len(meanings) > 1:
        choices = gettext(" or ").join(f"{meaning.corpus}, {meaning.track} track" for meaning in meanings)
        return _doubtful(gettext("Its name could mean %(meanings)s.") % {"meanings": choices}, label)

    for entry in member.entries:
        if (entry.corpus, entry.track) == (corpus, track):
            return ParsedName(is_conventional=True, entry=entry, label=label)
    doubt = gettext("Its name says %(corpus)s, %(track)s track, which you have not entered.")
    return _doubtful(doubt % {"corpus": corpus, "track": track_name(track)}, label)


class _Meaning(NamedTuple):
    corpus: Corpus
    track: str
    label: str


def _meanings(ending: str, corpora: list[Corpus]) -> list[_Meaning]:
    """Each way to read the end of a name as [TASK_]TRACK[_ID]."""
    meanings = []
    places = [(corpus, track) for corpus in corpora for track in corpus.tracks]
    for corpus, track in places:
        track_names = f"{re.escape(track)}|{re.escape(short_track_name(track).lower())}"
        pattern = rf"(?:{re.escape(corpus.task)}_)?(?:{track_names})(?:_({run_id.STORED.pattern}))?"
        if match := re.fullmatch(pattern, ending):
            meanings.append(_Meaning(corpus, track, match[1] or ""))
    return meanings


def _doubtful(doubt: str, label: str = "") -> ParsedName:
    return ParsedName(is_conventional=True, label=label, doubt=doubt)


def short_track_name(track: str) -> str:
    return INITIALS.get(track, track)
