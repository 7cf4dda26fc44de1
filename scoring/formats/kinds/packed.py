"""Zip and tar archives, read in memory within limits. Nothing is ever written under a name from one."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from scoring.formats.kinds import binary
from scoring.formats.kinds.advice import Kind
from scoring.formats.text import File
from scoring.messages import gettext as _
from scoring.refusal import Refusal, naming, quote

Decompressor = Callable[[IO[bytes]], io.BufferedIOBase]

DECOMPRESSORS: dict[Kind | None, Decompressor] = {
    binary.GZIP: gzip.open,
    binary.BZIP2: bz2.open,
    binary.XZ: lzma.open,
}
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "pax_global_header", "icon\r"}
ENTRIES_A_FILE = 10  # Room for folders and clutter.
TAR_OVERHEAD = 3072  # The most that the headers and padding of an ordinary entry take.
UNMEASURED_BYTES = 16 * 2**20  # A stream with more is measured before it is kept.
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    RecursionError,
)


@dataclass
class Budget:
    """The limits of one upload, however many archives it has."""

    most_bytes: int
    most_files: int
    largest_file: int
    bytes: int = 0
    files: int = 0
    entries: int = 0

    @property
    def most_entries(self) -> int:
        return self.most_files * ENTRIES_A_FILE

    def count_entries(self, number: int) -> None:
        self.entries += number
        if self.entries > self.most_entries:
            raise self._too_many()

    def count_file(self, name: str, size: int) -> None:
        self.bytes += size
        self.files += 1
        if self.files > self.most_files:
            raise self._too_many()
        if self.bytes > self.most_bytes:
            raise self.too_large()
        if size > self.largest_file:
            raise Refusal(
                _("Unpacked, {name} is larger than the limit of {limit} MB a file.").format(
                    name=quote(name, 80), limit=self.largest_file // 2**20
                )
            )

    def too_large(self) -> Refusal:
        return Refusal(
            _("Unpacked, the upload is larger than the limit of {limit} MB.").format(
                limit=self.most_bytes // 2**20
            )
        )

    def _too_many(self) -> Refusal:
        return Refusal(
            _("The upload has more files than the limit of {limit}.").format(limit=f"{self.most_files:,}")
        )


@dataclass(frozen=True)
class _Member:
    path: str
    size: int
    read: Callable[[], bytes]


def unpack(files: list[File], budget: Budget, *, name_archives: bool = False) -> list[File]:
    """Each archive's files under their paths, without clutter, and other files as they are.

    With `name_archives`, an archive's name leads the path wherever it may be what tells the files apart,
    as in ha.zip/answer.txt.
    """
    unpacked = []
    for file in files:
        with naming(file.name):
            try:
                unpacked += _unpack(file, budget, name_archives, is_alone=len(files) == 1)
            except DAMAGE:
                raise damaged() from None
    return unpacked


def damaged() -> Refusal:
    return Refusal(_("The archive is damaged or incomplete. Pack it again."))


def _unpack(file: File, budget: Budget, name_archive: bool, is_alone: bool) -> list[File]:
    kind = binary.kind_of(file.data)
    if kind in DECOMPRESSORS:
        file = _decompressed(file, DECOMPRESSORS[kind], budget)
        kind = binary.kind_of(file.data)
    # A spreadsheet is a zip too, but of another kind. It is left whole, so that its refusal can say what it is.
    if kind == binary.ZIP:
        members = _zip_members(file.data, budget)
    elif kind == binary.TAR:
        members = _tar_members(file.data, budget)
    else:
        budget.count_file(file.name, len(file.data))
        return [file]

    wanted: dict[str, _Member] = {}
    for member in members:
        if not is_clutter(member.path):
            budget.count_file(member.path, member.size)
            if member.path in wanted:
                raise Refusal(_("The archive holds {name} twice.").format(name=quote(member.path, 80)))
            wanted[member.path] = member
    if not wanted:
        raise Refusal(_("The archive holds no file."))
    folder = f"{file.name}/" if name_archive and (len(wanted) == 1 or not is_alone) else ""
    return [File(folder + path, member.read()) for path, member in wanted.items()]


def _decompressed(file: File, decompress: Decompressor, budget: Budget) -> File:
    # The whole stream is bounded first, since tarfile would read a header of any size.
    room = budget.most_bytes - budget.bytes + budget.most_entries * TAR_OVERHEAD
    name = re.sub(r"(?i)\.(gz|bz2|xz)$", "", file.name)
    stream = decompress(io.BytesIO(file.data))
    data = stream.read(min(room, UNMEASURED_BYTES) + 1)
    if len(data) > min(room, UNMEASURED_BYTES):
        size = stream.seek(room + 1)  # Seeking keeps nothing, so a refusal takes little memory.
        if size > room:
            raise budget.too_large()
        if size > budget.largest_file and not data.startswith(b"PK") and binary.kind_of(data) != binary.TAR:
            budget.count_file(name, size)  # It refuses.
        stream.seek(0)
        data = stream.read(size)
    return File(name, data)


def _zip_members(data: bytes, budget: Budget) -> Iterator[_Member]:
    budget.count_entries(data.count(binary.ZIP_ENTRY))  # Before zipfile reads the whole directory.
    archive = zipfile.ZipFile(io.BytesIO(data))

    def read(info: zipfile.ZipInfo) -> bytes:
        return archive.open(info).read(info.file_size + 1)  # With a size, no more than that is inflated.

    for info in archive.infolist():
        path = _safe_path(info.filename)
        is_encrypted = info.flag_bits & 1
        if is_encrypted:
            raise Refusal(_("The archive has a password. Pack it again without one."))
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile puts no bound on what the other methods produce.
            raise Refusal(
                _("The zip uses an unusual compression method. Pack it again with Deflate, the usual one.")
            )
        if stat.S_ISLNK(info.external_attr >> 16):
            raise _link_refusal(path)
        if not info.filename.endswith(("/", "\\")):
            with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so.
                path = path.encode("cp437").decode()
            yield _Member(path, info.file_size, partial(read, info))


def _tar_members(data: bytes, budget: Budget) -> Iterator[_Member]:
    archive = tarfile.TarFile(fileobj=io.BytesIO(data), errors="replace")

    def read(info: tarfile.TarInfo) -> bytes:
        stream = archive.extractfile(info)
        assert stream
        return stream.read()

    for info in archive:
        budget.count_entries(1)
        path = _safe_path(info.name)
        if info.isfile() and info.size >= 0:
            yield _Member(path, info.size, partial(read, info))
        elif not (info.isdir() or is_clutter(path)):
            raise _link_refusal(path)
    # tarfile takes a cut or damaged header for the end, which would lose the files after it unnoticed.
    if data[archive.offset : archive.offset + tarfile.BLOCKSIZE] != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError


def _safe_path(name: str) -> str:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name):
        raise Refusal(
            _(
                "The path {name} leaves the archive's folder. Pack the files from the folder that holds them."
            ).format(name=quote(name, 80))
        )
    return str(path)


def _link_refusal(path: str) -> Refusal:
    return Refusal(
        _("{name} is a link or a device, which could lead out of the archive. Pack the file itself.").format(
            name=quote(path, 80)
        )
    )


def is_clutter(path: str) -> bool:
    """Whether it is a hidden file, an editor's backup, or something that an operating system adds."""
    parts = PurePosixPath(path).parts
    return any(part.startswith(".") or part.endswith("~") or part.lower() in CLUTTER for part in parts)
