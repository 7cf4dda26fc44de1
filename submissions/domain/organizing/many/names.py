"""What a set of paths says of each file: its corpus is the part in which they differ."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring import Refusal, languages
from submissions.domain.organizing.many import purposes
from submissions.domain.organizing.many.purposes import Clues

WORD = re.compile(r"[^\W_]+")
SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")
ENDING = re.compile(r"\.(zip|tgz|tar(\.\w+)?)(?=/)|\.([^\W_]+)$")


@dataclass(frozen=True)
class Told:
    """What a path says. The corpus's short name and the purpose are each empty where it does not say."""

    slug: str
    purpose: str
    pattern: str  # The path, with * for the corpus.


class _Word(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class _Path:
    text: str  # In lower case.
    words: list[_Word]  # Without the endings of files, and without the clues.
    clues: Clues

    @property
    def vocabulary(self) -> set[str]:
        return {word.text for word in self.words}

    def parts(self, words: Iterable[_Word], joining: str = "-_") -> list[str]:
        """Each stretch of the words that is joined in the path by one of those signs."""
        parts: list[str] = []
        previous = None
        for word in words:
            between = self.text[previous.end : word.start] if previous else ""
            if len(between) == 1 and between in joining:
                parts[-1] += between + word.text
            else:
                parts.append(word.text)
            previous = word
        return list(dict.fromkeys(parts))


def read(texts: Sequence[str], known_slugs: Collection[str]) -> list[Told]:
    """`known_slugs` are those of the task's corpora."""
    common_folder = posixpath.commonpath([posixpath.dirname(text.lower()).lstrip("/") for text in texts])
    paths = [_parse(text.lower(), len(common_folder)) for text in texts]
    # A README or a run has no say in what the corpora are called.
    telling = [path for path in paths if any(path.clues)] or paths
    slugs = dict(zip((path.text for path in telling), _slugs(telling, known_slugs), strict=True))
    names = {slug for slug in slugs.values() if slug}
    for text, slug in list(slugs.items()):
        if slug not in known_slugs and not language_of(slug) and _mentioned(slug, names - {slug}):
            del slugs[text]  # Such as ha_old beside ha.
            names.discard(slug)

    clues_by_slug = defaultdict(set)
    for path in paths:
        clues_by_slug[slugs.get(path.text)].add(path.clues)
    told = []
    for path in paths:
        if path.text in slugs:
            slug = slugs[path.text]
            purpose = purposes.purpose_of(path.clues, clues_by_slug[slug] if slug else set())
        else:
            slug = _mentioned(path.text, names | set(known_slugs))
            purpose = ""
        told.append(Told(slug, purpose, _as_words(slug).sub("*", path.text) if slug else path.text))
    return told


def language_of(slug: str) -> str:
    """The code of a language that is known by name, or of a pair's target. Empty for any other short name."""
    try:
        code = languages.code_of(slug)
    except Refusal:
        return ""
    return code if languages.name_of(code) != code else ""


def title_of(slug: str) -> str:
    """For a short name that has a language."""
    code = language_of(slug)
    name = languages.name_of(code)
    source, *targets = re.split("[-_]", slug, maxsplit=1)
    if targets and language_of(source) not in ("", code) and language_of(targets[0]) == code:
        return f"{languages.name_of(language_of(source))} to {name}"
    is_plain = slug in (code, name.lower())
    return name if is_plain else f"{name} ({slug})"


def _parse(text: str, common_folder_length: int) -> _Path:
    def without_ending(ending: re.Match[str]) -> str:
        last = ending[3] or ""
        says_something = purposes.is_clue(last) or last in languages.PLAIN_CODES
        return ending[0] if says_something else " " * len(ending[0])

    words = [_Word(word[0], *word.span()) for word in WORD.finditer(ENDING.sub(without_ending, text))]
    # A folder that holds everything may be called anything, so it counts only if nothing else does.
    inner = [word.text for word in words if word.start >= common_folder_length]
    has_clue = any(map(purposes.is_clue, inner))
    clues = purposes.clues_in(inner if has_clue else [word.text for word in words])
    return _Path(text, [word for word in words if not purposes.is_clue(word.text)], clues)


def _slugs(paths: list[_Path], known_slugs: Collection[str]) -> list[str]:
    by_clues = defaultdict(list)
    for path in paths:
        by_clues[path.clues].append(path)
    shared = _in_all(paths)
    for clues, alike in by_clues.items():
        # Such as "with" in test/ha_with_labels.csv, beside train/ha.csv.
        elsewhere = {word for path in paths if path.clues != clues for word in path.vocabulary}
        if len({frozenset(path.vocabulary) for path in alike}) > 1:
            shared |= _in_all(alike) - elsewhere
    slugs = [_differing_name(path, shared) or _only_name(path, known_slugs) for path in paths]
    return [slug if SLUG.fullmatch(slug) else "" for slug in slugs]


def _in_all(paths: list[_Path]) -> set[str]:
    return set.intersection(*(path.vocabulary for path in paths))


def _differing_name(path: _Path, shared: set[str]) -> str:
    differing = [word for word in path.words if word.text not in shared]
    kept = [
        word
        for word in path.words
        if word in differing or any(_are_a_pair(path, word, other) for other in differing)
    ]
    parts = path.parts(kept)
    codes = set(map(language_of, parts))
    if len(codes) == 1 and all(codes):  # Such as hausa/ha_test.tsv.
        return min(parts, key=len)
    return "_".join(parts)


def _are_a_pair(path: _Path, word: _Word, other: _Word) -> bool:
    """The en of en-de and en-fr stays in their names, though all the paths have it."""
    are_joined = len(path.parts(sorted([word, other], key=lambda each: each.start))) == 1
    are_alike = word.text != other.text and len(word.text) == len(other.text) <= 3
    return are_joined and are_alike and bool(language_of(word.text) and language_of(other.text))


def _only_name(path: _Path, known_slugs: Collection[str]) -> str:
    """For the files of a single corpus, which differ in nothing."""
    if known := _mentioned(path.text, known_slugs):
        return known
    for joining in ("-_", "-"):
        codes = [part for part in path.parts(path.words, joining) if language_of(part)]
        if len(codes) == 1:
            return codes[0]
    return ""


def _mentioned(text: str, slugs: Iterable[str]) -> str:
    """The one short name that the text holds, not counting one that is part of another there."""
    found = [slug for slug in slugs if slug in text and _as_words(slug).search(text)]
    whole = [slug for slug in found if not any(other != slug and slug in other for other in found)]
    return whole[0] if len(whole) == 1 else ""


def _as_words(slug: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(slug)}(?![^\W_])")
