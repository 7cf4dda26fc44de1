"""Names outside the convention that mention a corpus, such as pred_ha.tsv or ha/answer.txt."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext

from scoring import File
from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import input_check
from submissions.domain.runs.file_names import ParsedName, short_track_name
from submissions.models import Corpus, Entry, Round
from submissions.models.teams.entry import track_name

WORD = re.compile(r"[^\W_]+")


class _Mention(NamedTuple):
    corpus: Corpus
    start: int
    end: int


def place_file(member: Viewer, file: File, round: Round) -> ParsedName:
    """By its path. Its content may rule a corpus out, but never places it where the path does not point."""
    corpora = corpora_in(member, file.name)
    # A corpus whose data the team may not have is never ruled out, since that would tell of its input.
    possible = [
        corpus for corpus in corpora if member.why_no_data(corpus) or input_check.fits(corpus, round, file)
    ]
    if len(corpora) == 1 and not possible and entries_that_fit(member, round, file):
        doubt = gettext("Its name says %(corpus)s, but its content fits another corpus.")
        return _doubtful(doubt % {"corpus": corpora[0]})
    # A file that fits nothing is tried where its name says, so that the refusal gives the fault.
    return place(member, file.name, possible or corpora)


def entries_that_fit(member: Viewer, round: Round, file: File) -> list[Entry]:
    corpora = {entry.corpus for entry in member.entries if not member.why_no_data(entry.corpus)}
    fitting = {corpus for corpus in corpora if input_check.fits(corpus, round, file)}
    return [entry for entry in member.entries if entry.corpus in fitting]


def corpora_in(member: Viewer, path: str) -> list[Corpus]:
    """The corpora that a path could mean. The team's entries play no part, so they never settle a doubt."""
    path = path.lower()
    mentions = _mentions(member.corpora, path)
    corpora = list(dict.fromkeys(mention.corpus for mention in mentions))
    rest = _without(mentions, path)
    tasks = {corpus.task for corpus in member.corpora if _pattern(corpus.task).search(rest)}
    return [corpus for corpus in corpora if not tasks or corpus.task in tasks]


def place(member: Viewer, path: str, corpora: list[Corpus]) -> ParsedName:
    """The team's entry, if the path can only mean one of these corpora and the track is beyond doubt."""
    if not corpora:
        return _doubtful(gettext("Its name does not follow the convention, and does not say which corpus."))
    if len(corpora) > 1:
        choices = gettext(" or ").join(str(corpus) for corpus in corpora)
        return _doubtful(gettext("Its name could mean %(meanings)s.") % {"meanings": choices})

    [corpus] = corpora
    entries = [entry for entry in member.entries if entry.corpus == corpus]
    if not entries:
        doubt = gettext("Its name says %(corpus)s, which you have not entered.")
        return _doubtful(doubt % {"corpus": corpus})
    if len(entries) > 1:
        doubt = gettext("Its name says %(corpus)s, which you have entered in more than one track.")
        return _doubtful(doubt % {"corpus": corpus})
    if track := _other_track(member, path.lower(), entries[0]):
        doubt = gettext("Its name says %(corpus)s, %(track)s track, which you have not entered.")
        return _doubtful(doubt % {"corpus": corpus, "track": track_name(track)})
    return ParsedName(is_conventional=False, entry=entries[0])


def candidates(member: Viewer, path: str, corpora: list[Corpus]) -> list[Entry]:
    """For a client that has the content: an entry for each of several corpora, or none if any is in doubt."""
    entries = [entry for corpus in corpora if (entry := place(member, path, [corpus]).entry)]
    return entries if len(entries) == len(corpora) > 1 else []


def _doubtful(doubt: str) -> ParsedName:
    return ParsedName(is_conventional=False, doubt=doubt)


def _pattern(name: str) -> re.Pattern[str]:
    """The name as whole words, with any one separator between them."""
    words = r"[\W_]".join(WORD.findall(name.lower())) or re.escape(name)
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])")


def _mentions(corpora: list[Corpus], path: str) -> list[_Mention]:
    found = [
        _Mention(corpus, *match.span())
        for corpus in corpora
        for match in _pattern(corpus.slug).finditer(path)
    ]
    slug_words = {word for corpus in corpora for word in WORD.findall(corpus.slug)}
    return [
        mention
        for mention in found
        if not _is_inside_another(mention, found, path) and not _is_half_a_pair(mention, slug_words, path)
    ]


def _is_inside_another(mention: _Mention, mentions: list[_Mention], path: str) -> bool:
    """Such as `en` in `en-de`. But `en/de` could mean either."""
    return any(
        other.start <= mention.start
        and mention.end <= other.end
        and other.end - other.start > mention.end - mention.start
        and "/" not in path[other.start : other.end]
        for other in mentions
    )


def _is_half_a_pair(mention: _Mention, slug_words: set[str], path: str) -> bool:
    """Such as `en` in `de-en`, a pair of languages that is no corpus here."""
    if mention.end - mention.start > 3:
        return False
    neighbours = re.findall(r"([^\W_]+)-$", path[: mention.start])
    neighbours += re.findall(r"^-([^\W_]+)", path[mention.end :])
    return any(word in slug_words or (len(word) == 2 and word.isalpha()) for word in neighbours)


def _without(mentions: Iterable[_Mention], path: str) -> str:
    """The rest of the path, so that a word of a corpus's name is not also taken for a task or a track."""
    for _, start, end in mentions:
        path = path[:start] + " " * (end - start) + path[end:]
    return path


def _other_track(member: Viewer, path: str, entry: Entry) -> str | None:
    rest = _without(_mentions(member.corpora, path), path)
    for track in member.tracks:
        is_named = any(_pattern(name).search(rest) for name in (track, short_track_name(track)))
        if is_named and track != entry.track:
            return str(track)
    return None
