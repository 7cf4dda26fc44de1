"""Every text that a reader could get out of a file. Unlike a truth's encoding, this one may be guessed."""

import bz2
import copy
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress

from scoring.formats.text import codec_name

USUAL_ENCODINGS = ("gb18030", "cp950", "big5hkscs", "cp932", "euc_kr", "cp1251", "cp1252")
UNPACKED_BYTES = 64 * 2**20
PIECE_BYTES = 4096
DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
OFFICE_CELL_END = re.compile(r"</(?:w|text):p>\s*</(?:w:tc|table:table-cell)>|<(?:w|text):tab/>")
OFFICE_LINE_END = re.compile(r"</(?:\w+:p|w:tr|table:table-row|si)>|<w:br/>")
OFFICE_MARKUP = re.compile(r"<[^<>]*>")


def texts_in(data: bytes, encodings: Sequence[str]) -> Iterator[str]:
    """`encodings` are the likely ones."""
    with suppress(*DAMAGED):
        if data.startswith(b"PK\x03\x04"):
            yield from _zipped_texts(data, encodings)
        elif data.startswith(b"\x1f\x8b"):
            yield from _decodings(gzip.GzipFile(fileobj=io.BytesIO(data)).read(UNPACKED_BYTES), encodings)
        else:
            yield from _decodings(data, encodings)


def _zipped_texts(data: bytes, encodings: Sequence[str]) -> Iterator[str]:
    room = UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        is_office = not OFFICE_PARTS.isdisjoint(archive.namelist())
        for member in archive.infolist():
            with suppress(*DAMAGED):
                content = _start_of(archive, member, room)
                room -= len(content)
                texts = _decodings(content, encodings)
                yield from map(_office_text, texts) if is_office else texts


def _start_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    """Except for Deflate, zipfile unpacks all that it reads. A few KB of bzip2 can hold gigabytes."""
    if member.compress_type == zipfile.ZIP_BZIP2:
        as_packed = copy.copy(member)
        as_packed.compress_type = zipfile.ZIP_STORED
        as_packed.file_size = member.compress_size
        del as_packed.CRC  # It is of the unpacked bytes.
        return bz2.BZ2Decompressor().decompress(archive.read(as_packed), size)
    content = bytearray()
    with archive.open(member) as stream:
        while len(content) < size and (piece := stream.read(PIECE_BYTES)):
            content += piece
    return bytes(content[:size])


def _office_text(xml: str) -> str:
    return OFFICE_MARKUP.sub("", OFFICE_LINE_END.sub("\n", OFFICE_CELL_END.sub("\t", xml)))


def _decodings(data: bytes, encodings: Sequence[str]) -> Iterator[str]:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        yield _with_line_feeds(data.decode("utf-16", "replace"))
        return
    if data.startswith(b"%PDF-"):
        return
    if b"\0" in data[:4096]:
        yield from _strictly(data, ["utf-16-le", "utf-16-be"])
        return
    for candidates in (["utf-8"], encodings):
        if texts := list(_strictly(data, candidates)):
            yield from texts
            return
    yield from _strictly(data, USUAL_ENCODINGS)
    yield _with_line_feeds(data.decode(errors="replace"))


def _strictly(data: bytes, encodings: Sequence[str]) -> Iterator[str]:
    for codec in dict.fromkeys(map(codec_name, encodings)):
        with suppress(UnicodeError):
            yield _with_line_feeds(data.decode(codec))


def _with_line_feeds(text: str) -> str:
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", " ")
