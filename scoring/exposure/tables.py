"""Every way in which a text can be read as a table. A wrong reading does no harm: it matches no truth."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, zip_longest

import numpy as np

from scoring.arrays import Ints, ranges, to_text
from scoring.exposure.letters import Letters, as_lines, spaced_alike
from scoring.formats import conllu, json_values, records, squad, tagged
from scoring.formats.document import Document, Span
from scoring.formats.fields import LINE_FEED, Fields
from scoring.formats.records.table import as_text
from scoring.formats.tokens.choice import Wanted
from scoring.refusal import Refusal

MOST_COLUMNS = 12
MOST_FIELDS = 100
SAMPLE_CHARACTERS = 20_000
WORD_AND_TAG = re.compile(r"(?<!\S)(\S+)[/_|]([^\s/_|]+)(?!\S)")
ELEMENT = re.compile(r"<(/?)(\w+)([^<>]*)>([^<]*)")
ATTRIBUTE_VALUE = re.compile(r"""=\s*["']([^"']*)""")
SIGNS = "\t|,;"


class Column:
    def __init__(self, text: str) -> None:
        self.text = text  # A cell a line, which takes far less memory than a list.

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        return cls(as_lines(cells))

    def __len__(self) -> int:
        return self.text.count("\n") + 1

    @cached_property
    def letters(self) -> Letters:
        return Letters.of(self.text)

    def cells(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def values(self) -> list[str]:
        """The cells as they are compared: their letters with any minus sign, or whole if they have none."""
        values = self.letters.lines()
        if "" not in values and "-" not in self.text:
            return values
        pairs = zip(values, self.cells(), strict=True)
        return ["-" * cell.startswith("-") + value if value else cell.strip() for value, cell in pairs]

    @cached_property
    def exact_values(self) -> list[str]:
        return list(map(spaced_alike, self.cells()))

    @cached_property
    def rows(self) -> dict[str, int]:
        """The last row of each value."""
        return dict(zip(self.values, range(len(self.values)), strict=True))

    @cached_property
    def first_rows(self) -> dict[str, int]:
        return dict(zip(reversed(self.values), reversed(range(len(self.values))), strict=True))


Table = list[Column]


def tables_in(text: str) -> Iterator[Table]:
    readers: list[Callable[[str], Iterable[Table]]]
    opening = text[:1000].lstrip()[:1]
    if squad.recognises(text):
        readers = [_questions]
    else:
        readers = [_spaced_columns, _words_with_tags, _elements, _records, _signed_columns]
        readers += [_object_of_answers, _annotated] if opening in "<{[" or conllu.recognises(text) else []
    for reader in readers:
        with suppress(Refusal):
            yield from filter(None, reader(text))


def tokens_of(document: Document) -> Column:
    characters = np.where(document.chars == LINE_FEED, ord(" "), document.chars)
    return Column(to_text(np.insert(characters, document.offsets[1:-1], LINE_FEED)))


def labels_of(spans: Iterable[Span], tokens: int) -> list[str]:
    """Each token's outermost label, or an empty one. A span without a type counts as having one."""
    labels = [""] * tokens
    for start, end, label in sorted(spans, key=lambda span: span.end - span.start):
        labels[start:end] = [label or "name"] * (end - start)
    return labels


def _of_rows(rows: Iterable[Sequence[str]]) -> Table:
    return list(map(Column.of, islice(zip_longest(*rows, fillvalue=""), MOST_FIELDS)))


def _spaced_columns(text: str) -> Iterator[Table]:
    """The lines with the commonest number of fields, which leaves out comments and most prose."""
    by_width: dict[int, list[list[str]]] = {}
    rows: Counter[int] = Counter()
    for fields in Fields.in_chunks(text):
        widths = np.diff(fields.line_bounds)
        times = np.bincount(widths.clip(max=MOST_COLUMNS + 1), minlength=MOST_COLUMNS + 2)
        width = int(times[2:-1].argmax()) + 2
        if times[width]:
            firsts = fields.line_bounds[:-1][widths == width]
            by_width.setdefault(width, []).append([_cut(fields, firsts + place) for place in range(width)])
            rows[width] += len(firsts)
    for width, _rows in rows.most_common(3):
        yield [Column("".join(pieces)[:-1]) for pieces in zip(*by_width[width], strict=True)]


def _cut(fields: Fields, chosen: Ints) -> str:
    starts = fields.starts[chosen]
    lengths = fields.ends[chosen] - starts + 1
    codes = fields.codes[ranges(starts, lengths)]
    codes[np.cumsum(lengths) - 1] = LINE_FEED
    return to_text(codes)


def _signed_columns(text: str) -> Iterator[Table]:
    """Rows among other text, such as a Markdown table."""
    for sign in "\t|":
        if sign in text and not _is_spaced_columns(text):
            rows = [line.split(sign) for line in text.split("\n") if sign in line]
            [(width, _times)] = Counter(map(len, rows)).most_common(1)
            yield _of_rows(row for row in rows if len(row) == width)


def _is_spaced_columns(text: str) -> bool:
    """Whether all along the text, its fields are those that white space parts. It then needs no other reading."""
    step = max(SAMPLE_CHARACTERS, len(text) // 50)
    stretches = (text[start : start + 1000].split("\n")[1:-1] for start in range(0, len(text), step))
    lines = [line for line in chain.from_iterable(stretches) if line.strip()]
    shapes = {(len(line.split()), line.count("\t")) for line in lines}
    if len(shapes) != 1 or len(text) < SAMPLE_CHARACTERS or text.lstrip()[0] in "{[":
        return False
    [(width, tabs)] = shapes
    has_other_sign = any(all(sign in line for line in lines) for sign in SIGNS[1:])
    return 1 < width <= MOST_COLUMNS and tabs in (0, width - 1) and not has_other_sign


def _words_with_tags(text: str) -> Iterator[Table]:
    if sum(map(text.count, "/_|")) >= text.count("\n") / 20:
        yield _of_rows(WORD_AND_TAG.findall(text))


def _elements(text: str) -> Iterator[Table]:
    """Each stretch of text in markup, with the name and the attributes of the element that it opens."""
    if "</" in text:
        yield _of_rows(
            [content] if is_end else [content, name, *ATTRIBUTE_VALUE.findall(attributes)]
            for is_end, name, attributes, content in ELEMENT.findall(text)
            if content.strip()
        )


def _records(text: str) -> Iterator[Table]:
    if _is_spaced_columns(text) or not text.strip():
        return
    read = records.read(text)
    places = read.places[:MOST_FIELDS]
    lists = [read.columns[place] for place in places if isinstance(read.columns[place][0], list)]
    lists = [[cell if isinstance(cell, list) else [] for cell in column] for column in lists]
    firsts = [Column.of(as_text(cell[0]) if cell else "" for cell in column) for column in lists]
    yield [Column.of(read.texts(place)) for place in places] + firsts
    # Lists of tokens and of their tags are equally long.
    by_shape: dict[tuple[int, ...], Table] = {}
    for column in lists:
        members = Column.of(map(as_text, chain.from_iterable(column)))
        by_shape.setdefault(tuple(map(len, column)), []).append(members)
    yield from by_shape.values()


def _questions(text: str) -> Iterator[Table]:
    asked = squad.read(text)
    yield _of_rows((question.id, question.text, *question.answers[:1]) for question in asked)


def _object_of_answers(text: str) -> Iterator[Table]:
    by_id = json_values.read(text) if text.lstrip().startswith("{") else {}
    yield _of_rows((id, as_text(answer)) for id, answer in by_id.items())


def _annotated(text: str) -> Iterator[Table]:
    document = tagged.Reader(Wanted.TAGS if conllu.recognises(text) else Wanted.ENTITIES)(text)
    if document.tags:
        tags = map(document.tags.names.__getitem__, document.tags.ids.tolist())
        yield [tokens_of(document), Column.of(tags)]
    else:
        yield [tokens_of(document)]
        labels = labels_of(document.spans or [], len(document.chars))
        yield [tokens_of(document.by_character()), Column.of(labels)]
