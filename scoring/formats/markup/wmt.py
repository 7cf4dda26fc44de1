"""WMT's XML, and the SGML that WMT, NIST and IWSLT used before it, as records with a row for each segment."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass

from scoring.formats.lines import line_at
from scoring.formats.markup import xml
from scoring.formats.records import Records
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

SOURCE, REFERENCE, OUTPUT = "src", "ref", "hyp"
KIND_OF_SET = {"srcset": SOURCE, "refset": REFERENCE, "tstset": OUTPUT}
KINDS = (SOURCE, REFERENCE, OUTPUT, "supplemental")
AUTHORS = ("translator", "system", "type", "refid", "sysid")  # Attributes that tell texts of one kind apart.

OPENING = re.compile(
    r"\s*+(?P<prolog>(?:<(?:\?xml|!doctype)[^>]*+>\s*+|<!--.*?-->\s*+)*+)<(?P<root>[\w:.!-]++)[^<>]*+>?",
    re.IGNORECASE | re.DOTALL,
)
SEGMENT = re.compile(r"<seg[\s>/]", re.IGNORECASE)
SEGMENT_END = re.compile(r"</seg\s*+>", re.IGNORECASE)
SGML_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)(?=[\s>/])([^<>]*+)>", re.IGNORECASE)
ANY_TAG = re.compile(r"<[^<>]*+>")
ATTRIBUTE = re.compile(r"""(?<!\w)(\w++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s/]++))""")
ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML cannot hold them.


@dataclass(frozen=True)
class Markup(Records):
    """The fields are id, src, ref or ref.A and so on. A value is None where a document lacks that text."""

    is_sgml: bool = False
    source_language: str = ""

    def kind(self, place: int) -> str:
        return self.heading(place).partition(".")[0]


def recognises(text: str) -> bool:
    """Any XML, so that what is not WMT's can be refused. A text may merely open with a tag, as in <b>Note</b>."""
    opening = OPENING.match(text)
    if not opening:
        return False
    root = opening["root"].lower()
    if opening["prolog"].startswith(("<?", "<!D", "<!d")) or root in (*KIND_OF_SET, "mteval"):
        return True
    if root in ("dataset", "doc", "seg") and SEGMENT.search(text):
        return True
    closing = f"</{opening['root']}>"
    body = text[opening.end() :].rstrip()
    if not body.endswith(closing):
        return False
    has_tags_alone = body.startswith(("\n", "\r\n")) and body.removesuffix(closing).rstrip(" ").endswith("\n")
    return has_tags_alone or (body.startswith("<") and body.count(closing) == 1 and body.count("</") > 2)


def read(text: str) -> Markup:
    opening = OPENING.match(text)
    assert opening
    root = opening["root"].lower()
    segments = _Segments()
    if root == "dataset":
        _XmlReader(segments).parse(text)
    elif root in (*KIND_OF_SET, "mteval", "doc", "seg"):
        _read_sgml(text, segments)
    if not segments.rows:
        cause = _(
            "The file is XML or HTML, with the root {root}, and has no segments as WMT's XML has. "
            "Give plain text with one segment a line."
        )
        raise Refusal(cause.format(root=quote(opening["root"])), line=line_at(text, opening.start("root")))
    return segments.records(len(text), is_sgml=root != "dataset")


def has_only(text: str, segments: list[str]) -> bool:
    """Whether a file has no text beside these, such as a comment or an element of its own."""
    if "<!--" in text or "<![CDATA[" in text:
        return False
    between_tags = _unescaped(ANY_TAG.sub("", text))
    return len("".join(between_tags.split())) <= len("".join("".join(segments).split()))


def write(ids: list[str], texts: list[str], kind: str, language: str) -> str:
    attributes = f' lang="{_escaped(language)}"' if language else ""
    documents: list[tuple[str, list[str]]] = []
    for id, text in zip(ids, texts, strict=True):
        document, _sign, segment = id.rpartition("#")
        if not documents or documents[-1][0] != document:
            documents.append((document, []))
        documents[-1][1].append(f'<seg id="{_escaped(segment)}">{_escaped(text, quotes=False)}</seg>\n')
    body = "".join(
        f'<doc id="{_escaped(document)}">\n<{kind}{attributes}>\n<p>\n{"".join(lines)}</p>\n</{kind}>\n</doc>\n'
        for document, lines in documents
    )
    return f'<?xml version="1.0"?>\n<dataset id="test">\n{body}</dataset>\n'


def _escaped(text: str, quotes: bool = True) -> str:
    return html.escape(CONTROL.sub(" ", text), quotes)


class _Segments:
    def __init__(self) -> None:
        self.rows: dict[str, int] = {}
        self.source_language = ""
        self._lines: list[int] = []
        self._texts: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)  # By kind and author.

    def add(self, id: str, kind: str, author: str, text: str, line: int) -> None:
        row = self.rows.setdefault(id, len(self.rows))
        if row == len(self._lines):
            self._lines.append(line)
        texts = self._texts[kind, author]
        if row in texts:
            cause = _("The id {id} is repeated from line {line}. Each id needs one row.")
            raise Refusal(cause.format(id=quote(id, 100), line=self._lines[row]), line=line)
        texts[row] = text.strip()

    def records(self, characters: int, is_sgml: bool) -> Markup:
        fields: dict[str, dict[int, str]] = {}
        for kind in KINDS:
            by_author = {author: texts for (other, author), texts in self._texts.items() if other == kind}
            merged = {row: text for texts in by_author.values() for row, text in texts.items()}
            # Translators who share out the documents make one reference between them.
            if len(merged) < sum(map(len, by_author.values())):
                fields |= {f"{kind}.{author}": texts for author, texts in by_author.items()}
            elif merged:
                fields[kind] = merged
        if len(fields) * len(self.rows) > characters:
            cause = _("The table has {width:,} columns, and most rows lack most of them.")
            raise Refusal(cause.format(width=len(fields)))
        columns = [list(map(texts.get, range(len(self.rows)))) for texts in fields.values()]
        return Markup(
            ["id", *fields],
            [list(self.rows), *columns],
            self._lines,
            separator=None,
            origin="WMT's SGML" if is_sgml else "WMT's XML",
            is_sgml=is_sgml,
            source_language=self.source_language,
        )


class _XmlReader(xml.Reader):
    def __init__(self, segments: _Segments) -> None:
        super().__init__()
        self._segments = segments
        self._collection = self._document = self._kind = self._author = self._segment = ""
        self._documents: set[str] = set()
        self._authors: set[tuple[str, str]] = set()  # Of this document's texts so far.
        self._count = self._segment_line = 0
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "collection":
            self._collection = attributes.get("id", "")
        elif tag == "doc":
            name = attributes.get("id", str(len(self._documents) + 1))
            self._document = f"{self._collection}/{name}" if name in self._documents else name
            self._documents.add(self._document)
            self._authors.clear()
        elif tag in KINDS and not self._segment:
            self._start_text(tag, attributes)
        elif tag == "seg" and self._kind:
            self._count += 1
            self._segment = attributes.get("id") or str(self._count)
            self._segment_line = self.line

    def _start_text(self, kind: str, attributes: dict[str, str]) -> None:
        author = "" if kind == SOURCE else _author(attributes) or "1"
        if (kind, author) in self._authors:
            author = str(len(self._authors) + 1)
        self._authors.add((kind, author))
        self._kind, self._author, self._count = kind, author, 0
        if kind == SOURCE:
            self._segments.source_language = attributes.get("lang", "")

    def characters(self, data: str) -> None:
        if self._segment:
            self._pieces.append(data)

    def end(self, tag: str) -> None:
        if tag == "seg" and self._segment:
            id = f"{self._document}#{self._segment}"
            self._segments.add(id, self._kind, self._author, "".join(self._pieces), self._segment_line)
            self._segment = ""
            self._pieces.clear()
        elif tag == self._kind and not self._segment:
            self._kind = ""


def _author(attributes: dict[str, str]) -> str:
    return next((attributes[name] for name in AUTHORS if name in attributes), "")


def _read_sgml(text: str, segments: _Segments) -> None:
    """Real files have a bare & or < in their segments, and attributes without quotation marks."""
    kind, set_author, author, document = REFERENCE, "", "", ""
    position = counted = count = documents = 0
    line = 1
    while tag := SGML_TAG.search(text, position):
        position = tag.end()
        if tag[1]:
            continue
        name = tag[2].lower()
        attributes = {key.lower(): "".join(values) for key, *values in ATTRIBUTE.findall(tag[3])}
        if name in KIND_OF_SET:
            kind, set_author, documents = KIND_OF_SET[name], _author(attributes), 0
            segments.source_language = attributes.get("srclang", "")
        elif name == "doc":
            documents += 1
            document = _unescaped(attributes.get("docid") or attributes.get("id") or str(documents))
            author, count = set_author or _author(attributes), 0
        else:
            line += text.count("\n", counted, tag.start())
            counted = tag.start()
            count += 1
            content = ""
            if not tag[3].endswith("/"):
                end = SEGMENT_END.search(text, position)
                if not end or SEGMENT.search(text, position, end.start()):
                    raise Refusal(
                        _("This segment is not closed by </seg>. Is the file cut short?"), line=line
                    )
                content, position = text[position : end.start()], end.end()
            segments.add(
                f"{document}#{attributes.get('id') or count}", kind, author, _unescaped(content), line
            )


def _unescaped(text: str) -> str:
    if text.startswith("<![CDATA[") and text.endswith("]]>"):
        return text.removeprefix("<![CDATA[").removesuffix("]]>")
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
