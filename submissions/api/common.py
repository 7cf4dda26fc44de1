"""Types that several operations share."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Generic, TypeVar

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from ninja import Schema
from ninja.errors import HttpError
from pydantic import BaseModel, Field, StringConstraints

from scoring import File
from submissions.models.runs import run_id

Item = TypeVar("Item")

BINARY = {"responses": {200: {"description": "The file", "content": {"application/octet-stream": {}}}}}


def _text(longest: int, forbidden: str) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, max_length=longest, pattern=f"^[^{forbidden}]*$")


SingleLine = Annotated[str, _text(200, r"\x00-\x1f")]
Prose = Annotated[str, _text(2000, r"\x00")]
LongProse = Annotated[str, _text(10_000, r"\x00")]
RoundName = Annotated[
    SingleLine, Field(description="The slug of one of the rounds in the bakeoff's details.")
]
RunId = Annotated[str, StringConstraints(pattern=f"^{run_id.TYPED.pattern}$")]


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class Page(BaseModel, Generic[Item]):
    count: int
    items: list[Item]


def page(results: Any, paging: Paging, convert: Callable[[Any], Any]) -> dict[str, Any]:
    """The part of a list or a queryset that was asked for, converted for the answer."""
    chosen = results[paging.offset : paging.offset + paging.limit]
    return {"count": Paginator(results, 1).count, "items": list(map(convert, chosen))}


def read_files(uploads: Iterable[UploadedFile]) -> list[File]:
    files = [File(upload.name or "file", upload.read(settings.UPLOAD_BYTES + 1)) for upload in uploads]
    if sum(len(file.data) for file in files) > settings.UPLOAD_BYTES:
        raise HttpError(413, "")
    return files
