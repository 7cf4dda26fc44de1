"""A backup is a zip. Its description comes last, so one that was cut short has none."""

import hashlib
from importlib.metadata import version
from typing import IO, Annotated

from pydantic import AwareDatetime, BaseModel, Field

# A release that raises it must still read the earlier formats. In format 1, pg_dump wrote PostgreSQL's snapshot.
FORMAT = 2
DESCRIPTION = "backup.json"
DATABASE = "database"
CHUNK_BYTES = 2**20

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Description(BaseModel):
    format: int
    release: str
    written_at: AwareDatetime
    engine: str
    migrations: list[tuple[str, str]]
    database: Digest
    files: list[Digest]
    lost_files: list[str]


def release() -> str:
    return version("bakeoff")


def file_path(sha256: str) -> str:
    return f"files/{sha256}"


def sha256_of(source: IO[bytes], copy: IO[bytes] | None = None) -> str:
    """Reads the source to its end, and writes it to `copy` if that is given."""
    digest = hashlib.sha256()
    while chunk := source.read(CHUNK_BYTES):
        digest.update(chunk)
        if copy:
            copy.write(chunk)
    return digest.hexdigest()
