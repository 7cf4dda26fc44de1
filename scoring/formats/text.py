"""Files, and their bytes as text."""

import codecs
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from scoring import limits
from scoring.formats.kinds import binary, wrappers
from scoring.formats.kinds.advice import NotPlainText
from scoring.formats.lines import line_at
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, naming, quote

Parsed = TypeVar("Parsed")

# Real files that are labelled with these names use their supersets, and Python's narrow codecs fail on them.
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950"}
UNICODE = {"utf-8", "utf-16-le", "utf-16-be"}

# The decoder logs each replaced character to standard error, but `decode` refuses such files itself.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class File:
    """A file's bytes, with the name by which messages call it."""

    name: str
    data: bytes

    @classmethod
    def read(cls, path: str | Path, name: str | None = None) -> "File":
        name = name or str(path)
        with naming(name):
            try:
                with Path(path).open("rb") as stream:
                    return cls(name, stream.read(limits.FILE_BYTES + 1))
            except OSError as error:
                raise Refusal(
                    _("The file cannot be read: {problem}.").format(problem=error.strerror)
                ) from error

    def decode(self, encoding: str | None = None) -> "Text":
        with naming(self.name):
            return Text(self.name, decode(self.data, encoding))


class Text:
    """A decoded file."""

    def __init__(self, name: str, content: str) -> None:
        self.name = name
        self._source: str | File = content
        self._encoding: str | None = None
        self._parsed: dict[object, Any] = {}

    @property
    def content(self) -> str:
        if isinstance(self._source, File):
            return decode(self._source.data, self._encoding)
        return self._source

    def keep_only_parsed(self, file: File, encoding: str | None) -> None:
        """Free the text, which can be far larger than what was parsed. `content` then decodes the file again."""
        self._encoding = encoding
        self._source = file

    def parse(self, reader: Callable[[str], Parsed]) -> Parsed:
        with naming(self.name):
            return reader(self.content)

    def parse_once(self, reader: Callable[[str], Parsed]) -> Parsed:
        """Parse and keep the result, which all later callers share and so must not change."""
        if reader not in self._parsed:
            self._parsed[reader] = self.parse(reader)
        parsed: Parsed = self._parsed[reader]
        return parsed


class Unencodable(Refusal):
    def __init__(self, character: str, codec: str, line: int) -> None:
        super().__init__(
            _("The character {character} (U+{code:04X}) does not exist in {codec}.").format(
                character=quote(character), code=ord(character), codec=codec
            ),
            line=line,
        )
        self.character = character


def codec_name(encoding: str) -> str:
    """The codec that reads files said to be in this encoding."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise Refusal(
            _("{encoding} is not a known encoding. Examples: gb18030, cp950, big5hkscs, cp1252.").format(
                encoding=quote(encoding)
            )
        ) from None
    name = codecs.lookup(encoding).name
    return SUPERSETS.get(name, name)


def decode(data: bytes, encoding: str | None = None, *, may_be_wrapped: bool = False) -> str:
    """Read UTF-8, UTF-16 or the given local encoding. Nothing is guessed and nothing is replaced."""
    _refuse_what_is_not_text(data)
    allowed = ["utf-8", codec_name(encoding)] if encoding else ["utf-8"]
    text = _decode_utf8(data)
    if text is None:
        text = _decode_other(data, allowed)
        has_nul = "\0" in text
    else:
        has_nul = b"\0" in data  # The bytes are searched far quicker than the text.
    if has_nul:
        raise Refusal(
            _(
                "The file holds NUL bytes. It is probably UTF-16 without a byte-order mark, or not text. "
                "Save it as UTF-8."
            ),
            line=line_at(text, text.index("\0")),
        )
    if "\n" not in text and (text.endswith("\r") or text.count("\r") > 1):
        text = text.replace("\r", "\n")  # The line ends of spreadsheets on a Mac.
    # Joined files have a byte-order mark at each seam, and DOS tools end a file with Ctrl-Z.
    if "\ufeff" in text:
        text = text.replace("\n\ufeff", "\n").removeprefix("\ufeff")
    text = text.removesuffix("\x1a")
    if not may_be_wrapped:
        wrappers.refuse_wrapper(text)
    return text


def encode(text: str, encoding: str) -> bytes:
    """Write text in an encoding. A character that the encoding lacks is refused, never replaced."""
    codec = codec_name(encoding)
    try:
        return text.encode(codec)
    except UnicodeEncodeError as error:
        raise Unencodable(text[error.start], codec, line=line_at(text, error.start)) from None


def _decode_utf8(data: bytes) -> str | None:
    try:
        return data.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError:
        return None


def _decode_other(data: bytes, allowed: list[str]) -> str:
    """Bytes that are not UTF-8."""
    from bs4.dammit import UnicodeDammit

    result = UnicodeDammit(data, user_encodings=allowed)
    used = codecs.lookup(result.original_encoding or "utf-8").name
    text = result.unicode_markup
    if text == "" or not result.markup:
        return ""
    if text is None or result.contains_replacement_characters or used not in {*UNICODE, *allowed}:
        marked = result.detector.sniffed_encoding
        raise _undecodable(result.markup, [marked] if marked else allowed)
    return text


def _refuse_what_is_not_text(data: bytes) -> None:
    if len(data) > limits.FILE_BYTES:
        raise Refusal(
            _("The file is larger than the limit of {limit} MB.").format(limit=limits.FILE_BYTES // 2**20)
        )
    if kind := binary.kind_of(data):
        raise NotPlainText(kind)


def _undecodable(data: bytes, encodings: list[str]) -> Refusal:
    # The encoding that reads furthest is the one that the author meant.
    line = max(_first_bad_line(data, encoding) for encoding in encodings)
    names = [encoding.upper() for encoding in encodings]
    if len(names) == 1:
        cause = _("This line is not valid {name}.").format(name=names[0])
    else:
        cause = _("This line is not valid {name} or {other}.").format(name=names[0], other=names[1])
    advice = _(
        "Save the file as UTF-8, or declare its encoding (the corpus's `encoding`, "
        "or --encoding on the command line)."
    )
    return Refusal(paragraph(cause, advice), line=line)


def _first_bad_line(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return data[: error.start].decode(encoding, "replace").count("\n") + 1
    return 1
