"""Which requests may need much memory. It is decided before Django sees one, so that none is carried out twice."""

import re
from enum import Enum
from typing import Any
from wsgiref.types import WSGIEnvironment

from django.db.models import Q, QuerySet, Sum

from submissions.domain.caching.lru import MB
from submissions.models import (
    AnswerFile,
    Corpus,
    EditionFile,
    RevisionFile,
    Role,
    Run,
    UnplacedFile,
    UploadPart,
)
from submissions.web.forms import held

LARGE_BYTES = 2 * MB  # Parsing a file takes up to forty times its size.
READING_METHODS = ("GET", "HEAD", "OPTIONS")

IN_BAKEOFF = re.compile(r"/(?:b|api/v1/bakeoffs)/(?P<slug>[-\w]+)/(?P<section>\w+)", re.ASCII)
RUN_SECTIONS = ("entries", "upload", "uploads", "runs")
KIT = re.compile(r"/(?:kit|kit\.zip|data\.zip)$")

# What a small body can bring: an archive, a part in base64 that may be one, or a file that the site holds.
# Each pattern starts with plain text, for which `re` searches many times as fast as for alternatives.
SIGNS_OF_GROWTH = [
    re.compile(rb"\r\n\r\n(?:PK|\x1f\x8b|BZh|\xfd7zXZ)"),
    re.compile(rb"ustar[\0 ]"),
    re.compile(rb"\n(?i:content-transfer-encoding)"),
    re.compile(b"&" + held.PREFIX.encode()),
    re.compile(b'name="' + held.PREFIX.encode()),
]


class Lane(Enum):
    """Each has a child of its own, so that an organizer's data or a download never holds up a team's run."""

    RUNS = "runs"
    OTHERS = "others"


def lane_for(environment: WSGIEnvironment, body: bytes) -> Lane | None:
    """None if the web process can answer. `body` is its start, of more than LARGE_BYTES if it has so many."""
    if "HTTP_COOKIE" not in environment and "HTTP_AUTHORIZATION" not in environment:
        return None  # No view reads or takes a file for someone who is not signed in.
    path = environment["PATH_INFO"]
    place = IN_BAKEOFF.match(path)
    slug, section = place.groups() if place else ("", "")
    if environment["REQUEST_METHOD"] in READING_METHODS:
        return Lane.OTHERS if _is_made_of_files(path, slug) else None
    may_be_large = len(body) > LARGE_BYTES or _may_grow(body)
    if section in RUN_SECTIONS:
        return Lane.RUNS if may_be_large or _has_large_input(slug) or _has_large_runs(slug) else None
    if may_be_large or (section == "organize" and (_has_large_data(slug) or _has_large_runs(slug))):
        return Lane.OTHERS
    return None


def _may_grow(body: bytes) -> bool:
    return body.startswith(held.PREFIX.encode()) or any(sign.search(body) for sign in SIGNS_OF_GROWTH)


def _is_made_of_files(path: str, slug: str) -> bool:
    """The few pages and downloads that read whole files. All other downloads are streamed."""
    if path == "/account/data.json":
        return AnswerFile.objects.exists()
    if KIT.search(path):
        return _shares_scorer(slug)
    if "/organize/corpora/" not in path:
        return False
    unread = EditionFile.objects.filter(
        edition__corpus__bakeoff__slug=slug, edition__is_current=True, edition__reading__isnull=True
    )
    return path.endswith("/items.csv") or _shares_scorer(slug) or _total_size(unread) > LARGE_BYTES


def _has_large_input(slug: str) -> bool:
    """Where the input has new ids, a run may be checked against the truth's."""
    is_read = Q(role__in=[Role.INPUT, Role.SCORER]) | Q(edition__is_rekeyed=True)
    files = EditionFile.objects.filter(is_read, edition__corpus__bakeoff__slug=slug, size__gt=LARGE_BYTES)
    return files.exists()


def _has_large_runs(slug: str) -> bool:
    runs = Run.objects.filter(entry__corpus__bakeoff__slug=slug, size__gt=LARGE_BYTES)
    waiting = UploadPart.objects.filter(upload__team__bakeoff__slug=slug, waiting_bytes__gt=LARGE_BYTES)
    return runs.exists() or waiting.exists()


def _has_large_data(slug: str) -> bool:
    """All files count together, since one form may be searched for all the truths."""
    stored: list[QuerySet[Any]] = [
        EditionFile.objects.filter(edition__corpus__bakeoff__slug=slug),
        RevisionFile.objects.filter(revision__corpus__bakeoff__slug=slug),
        UnplacedFile.objects.filter(bakeoff__slug=slug),
    ]
    return sum(map(_total_size, stored)) > 2 * LARGE_BYTES


def _shares_scorer(slug: str) -> bool:
    """A scorer that teams get is unpacked, and searched for the truths."""
    return Corpus.objects.filter(bakeoff__slug=slug, share_scorer=True).exists()


def _total_size(files: QuerySet[Any]) -> int:
    return int(files.aggregate(total=Sum("size", default=0))["total"])
