"""A test set of segments in any layout: its references, joined to the input that teams get."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from scoring.formats import lines as line_format
from scoring.formats.markup.wmt import Markup
from scoring.formats.records import Records
from scoring.formats.records.items import Items
from scoring.formats.records.roles import Roles
from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import ngettext
from scoring.reading import Reading
from scoring.refusal import Refusal, count, naming
from scoring.tasks.base import Release, TestSet
from scoring.tasks.items import joining
from scoring.tasks.items.joining import Expected
from scoring.tasks.segments import fields, inputs, layouts
from scoring.tasks.segments.inputs import Source


@dataclass(frozen=True)
class Corpus:
    references: list[list[str]]  # By reference and scored segment, in the input's order.
    answer_names: list[str]  # The references' fields, if they have any.
    source: Source
    release: Release | Refusal | None  # None without a source. A refusal does not hinder scoring.
    warnings: list[str]

    @property
    def input(self) -> str:
        if isinstance(self.release, Release):
            return self.release.input
        return "".join(f"{line}\n" for line in self.source)


@dataclass(frozen=True)
class Reader:
    roles: Roles
    language: str = ""
    line_break: str = " "  # What a line break within a field is read as.
    takes_input_as_run: bool = False  # As a correction does, where to change nothing is an answer.

    def corpus(self, test_set: TestSet) -> Corpus:
        truths = [(text, text.parse(self.truth)) for text in test_set.truths]
        tables = [(text, items) for text, items in truths if items is not None]
        release: Release | Refusal | None
        if test_set.input:
            source, release = self._provided(test_set.input, truths)
        else:
            source, release = self._derived(truths)
        source.scored_rows = _scored_rows(source, [items for _text, items in tables])
        references = []
        for text, items in truths:
            with naming(text.name):
                references += self._joined(items, source) if items else [_plain_lines(text.content, source)]
        fields.refuse_too_many(len(references))
        names = [items.records.name(place) for _text, items in tables for place in items.answer_places]
        return Corpus(references, names, source, release, _warnings(references, source))

    def truth(self, text: str) -> Items | None:
        """None for plain text."""
        records = layouts.of_truth(text, self.roles)
        if records is None:
            return None
        items = fields.of_truth(records, self.roles, self.language)
        if items.ids is not None:
            advice = _("If another field joins runs to the truth, or none, say so with the option id.")
            joining.refuse_repeats(items.ids, records.lines, advice)
        return items

    def first_reference(self, text: str) -> list[str]:
        items = self.truth(text)
        if items is None:
            return inputs.filled_lines(text)
        texts = self._references(items)[0]
        return [texts[row] for row in _rows_with_references(items)]

    def training(self, text: str) -> list[str]:
        """The texts of all fields. They are only counted, so a file that cannot be read is taken as lines."""
        with suppress(Refusal):
            if "\t" not in text[:1000].partition("\n")[0] and (
                records := layouts.recognise(text, self.roles)
            ):
                return [segment for place in records.places for segment in records.texts(place)]
        return inputs.filled_lines(text)

    def reading(self, test_set: TestSet) -> Reading:
        records = test_set.truth.parse(lambda text: layouts.of_truth(text, self.roles))
        if records is None:
            return Reading.of_lines(test_set.truth.content, options=["separator"])
        places: dict[str, Sequence[int | None]] = {"id": [fields.usual_id(records, [])], "answer": []}
        if not test_set.input:
            places["release"] = []
        with suppress(Refusal):
            truth = fields.of_truth(records, self.roles, self.language)
            places |= {"id": [truth.id_place], "answer": truth.answer_places}
            if not test_set.input:
                places["release"] = inputs.released_of_truth(truth, self.roles)
        return Reading.of_records(records, places)

    def _references(self, truth: Items) -> list[list[str]]:
        return [
            texts
            for place in truth.answer_places
            for texts in fields.segments(truth.records, place, self.line_break, may_be_several=True)
        ]

    def _provided(
        self, text: Text, truths: list[tuple[Text, Items | None]]
    ) -> tuple[Source, Release | Refusal]:
        records = text.parse(lambda content: layouts.recognise(content, self.roles))
        if records is None:
            return text.parse(lambda content: inputs.read_plain(content, self.roles)), Release(text.content)
        references = []
        for truth, items in truths:
            with naming(truth.name):
                references += self._references(items) if items else [line_format.split(truth.content)]
        provided = fields.of_other(records, self.roles)
        try:
            with naming(text.name):
                places = inputs.released_of_input(provided, self.roles, self.language, references)
        except Refusal as refusal:
            return _numbered(provided), refusal
        release = inputs.as_provided(provided, text.content, places)
        with naming(text.name):
            return inputs.read(release.input, self.roles), release

    def _derived(self, truths: list[tuple[Text, Items | None]]) -> tuple[Source, Release | Refusal | None]:
        tables = [(text, items) for text, items in truths if items is not None]
        for text, items in tables:
            try:
                with naming(text.name):
                    places = inputs.released_of_truth(items, self.roles)
            except Refusal as refusal:
                return _numbered(items), refusal
            if places:
                release = inputs.written(items, places)
                return inputs.read(release.input, self.roles), release
        if tables:
            return _numbered(tables[0][1]), None
        all_lines = [line_format.split(text.content) for text, _items in truths]
        source = Source.numbered(max(len(line_format.without_blank_end(lines)) for lines in all_lines))
        if not source:
            with naming(truths[0][0].name):
                raise Refusal(_("The file has no text."))
        source.blank_end = 0 if self.roles.is_plain else max(0, min(map(len, all_lines)) - len(source))
        return source, None

    def _joined(self, truth: Items, source: Source) -> list[list[str]]:
        scored = source.scored_rows or range(len(source))
        rows: Sequence[int]
        if truth.ids is not None and source.ids is not None:
            ids = [source.ids[row] for row in scored]
            is_wanted = set(ids).union(truth.ids[row] for row in _rows_with_references(truth))
            kept = [row for row, id in enumerate(truth.ids) if id in is_wanted]
            rows = [kept[row] for row in joining.rows_for(_taken(truth, kept), Expected(len(ids), ids), [])]
        elif len(truth) == len(source):
            rows = scored
        else:
            rows = _rows_with_references(truth)
            if len(rows) != len(scored):
                raise _miscount(len(rows), len(scored))
        columns = [[texts[row] for row in rows] for texts in self._references(truth)]
        if not any(text.strip() for texts in columns for text in texts):
            raise Refusal(_("The file has no text."))
        return list(map(line_format.refuse_long_lines, columns))


def _numbered(items: Items) -> Source:
    source = Source.numbered(len(items))
    source.ids = items.ids
    return source


def _taken(items: Items, rows: list[int]) -> Items:
    records: Records = replace(items.records.taken(rows), lines=[items.records.lines[row] for row in rows])
    return replace(items, records=records)


def _rows_with_references(truth: Items) -> Sequence[int]:
    """A blank reference is scored, but a document of XML that has none is not."""
    if not isinstance(truth.records, Markup):
        return range(len(truth))
    by_row = zip(*(truth.records.columns[place] for place in truth.answer_places), strict=True)
    return [row for row, texts in enumerate(by_row) if texts.count(None) < len(texts)]


def _scored_rows(source: Source, truths: list[Items]) -> Sequence[int] | None:
    if not truths or not all(isinstance(truth.records, Markup) for truth in truths):
        return None
    rows: set[int] = set()
    for truth in truths:
        with_references = _rows_with_references(truth)
        if source.ids and truth.ids:
            ids = {truth.ids[row] for row in with_references}
            rows.update(row for row, id in enumerate(source.ids) if id in ids)
        elif len(truth) == len(source):
            rows.update(with_references)
    return sorted(rows) if 0 < len(rows) < len(source) else None


def _plain_lines(text: str, source: Source) -> list[str]:
    lines = line_format.without_blank_end(line_format.split(text), len(source))
    if len(lines) != len(source):
        raise _miscount(len(lines), len(source))
    return line_format.refuse_long_lines(lines)


def _miscount(lines: int, length: int) -> Refusal:
    cause = ngettext(
        "The file has {count:,} line and the input has {length:,}. "
        "The source and every reference need one line for each segment.",
        "The file has {count:,} lines and the input has {length:,}. "
        "The source and every reference need one line for each segment.",
        lines,
    )
    return Refusal(cause.format(count=lines, length=length), line=min(lines, length) + 1)


def _warnings(references: list[list[str]], source: Source) -> list[str]:
    warnings = []
    segments = zip(*references, strict=True)
    if blank := [number for number, lines in enumerate(segments, 1) if not "".join(lines).strip()]:
        warnings.append(
            f"No reference has text for {count(len(blank), 'line')}; the first is line {blank[0]}."
        )
    if source.scored_rows:
        unscored = count(len(source) - len(source.scored_rows), "segment")
        warnings.append(
            f"The input has {unscored} without references, as test suites are. Runs have them, but they are not scored."
        )
    return warnings
