"""The input of a task of segments: how it is read, and how it is written from the released fields alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scoring.formats import lines as line_format
from scoring.formats import records as record_format
from scoring.formats.markup import wmt
from scoring.formats.markup.wmt import Markup
from scoring.formats.records import Records, json_records, roles
from scoring.formats.records.items import Items
from scoring.formats.records.roles import Roles
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled, quote
from scoring.tasks.base import Release
from scoring.tasks.items import joining
from scoring.tasks.segments import fields, layouts, names, utterances

SAMPLE_ROWS = 1000
SUFFIXES = {None: ".jsonl", "\t": ".tsv", ",": ".csv", ";": ".csv"}


class Source(list[str]):
    """The input's segments, with what a run is joined by."""

    ids: list[str] | None = None
    shape: Records | None = None  # The input's layout, without its rows.
    is_one_text = True  # Whether a segment has one field, whose length a translation follows.
    # Only a scorer knows these two.
    scored_rows: Sequence[int] | None = None  # If not all. WMT's test suites have no references.
    blank_end = 0  # Without an input, blank lines at the truth's end may be segments too.

    @classmethod
    def numbered(cls, count: int) -> "Source":
        return cls(f"segment {number}" for number in range(1, count + 1))


def read(text: str, options: Roles) -> Source:
    records = layouts.recognise(text, options)
    if records is None:
        return read_plain(text, options)
    items = fields.of_other(records, options)
    places = _sources_of_markup(items) if isinstance(records, Markup) else items.other_places
    if places:
        source = Source(map(" ".join, zip(*map(records.texts, places), strict=True)))
    else:
        source = Source.numbered(len(items))
    if items.ids is not None:
        joining.refuse_repeats(items.ids, records.lines)
    source.ids = items.ids
    source.shape = replace(records, columns=[], lines=())
    source.is_one_text = len(places) == 1
    return source


def read_plain(text: str, options: Roles) -> Source:
    lines = filled_lines(text)
    if not lines:
        raise Refusal(_("The file has no text."))
    source = Source(lines)
    if (
        options.knows_utterances
        and not options.is_plain
        and (ids := utterances.ids_of(lines, options.separator))
    ):
        source.ids = ids
        source.shape = Records(None, [], separator=" ")
    return source


def filled_lines(text: str) -> list[str]:
    return line_format.without_blank_end(line_format.split(text))


def released_of_truth(truth: Items, options: Roles) -> list[int]:
    """The fields that teams get beside the id. There are none if the truth holds no source."""
    records = truth.records
    if options.release:
        places = _named(truth, options)
    elif isinstance(records, Markup):
        places = [place for place in truth.other_places if records.kind(place) == wmt.SOURCE]
    else:
        places = [place for place in truth.other_places if not _is_named_as_answers(records, place)]
        if len(places) > 1:
            raise _unnamed(records, places)
    references = [records.texts(place) for place in truth.answer_places]
    for place in places:
        if place in truth.answer_places or records.texts(place) in references:
            raise _holds_answers(records, place, truth.other_places)
        if options.knows_utterances and not options.release:
            _refuse_other_spelling(records, place, references[0])
    return places


def _refuse_other_spelling(records: Records, place: int, references: list[str]) -> None:
    """Speech corpora often have each transcript twice, raw and normalised."""
    if names.GIVEN.fullmatch(records.heading(place)):
        return
    pairs = list(zip(records.texts(place)[:SAMPLE_ROWS], references, strict=False))
    alike = sum(_letters(text) == _letters(reference) != "" for text, reference in pairs)
    if 2 * alike > len(pairs):
        cause = _(
            "The field {field} mostly has the references' words, and teams would get it. "
            "Provide an input without it, or name it with the option release if teams are to correct it."
        )
        name = records.name(place)
        raise Unsettled(cause.format(field=quote(name)), "release", [name])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def released_of_input(
    provided: Items, options: Roles, language: str, references: list[list[str]]
) -> list[int]:
    """All but what is a reference by its name or by its text. Further fields without names may be ones too."""
    records = provided.records
    true_texts = {"".join(text.split()) for texts in references for text in texts}

    def share_of_references(place: int) -> float:
        texts = ["".join(text.split()) for text in records.texts(place) if text.strip()]
        return sum(text in true_texts for text in texts) / max(1, len(texts))

    others = provided.other_places
    if options.release:
        places = _named(provided, options)
    elif isinstance(records, Markup):
        places = _sources_of_markup(provided)
    else:
        answers = [
            place for name in options.answer if not name.isdecimal() for place in roles.find(records, name)
        ]
        answers += names.in_language(records, others, language)
        places = [
            place for place in others if place not in answers and not _is_named_as_answers(records, place)
        ]
        places = places or others
        if len(places) > 1:
            places = [place for place in places if share_of_references(place) <= 0.5]
            if not places or (len(places) > 1 and not records.header):
                raise _unnamed(records, places or others)
    for place in places:
        # The input of a correction task has many segments that need no change.
        is_suspect = not options.release and _is_named_as_answers(records, place)
        if share_of_references(place) > (0.5 if is_suspect else 0.99):
            raise _holds_answers(records, place, others)
    return places


def as_provided(provided: Items, text: str, places: list[int]) -> Release:
    """The file itself if it has nothing else, or else its released fields."""
    records = provided.records
    if places != provided.other_places or records.title_rows:
        return written(provided, places)
    if isinstance(records, Markup):
        if not wmt.has_only(text, [segment for place in places for segment in records.texts(place)]):
            return written(provided, places)
        return Release(text, ".sgm" if records.is_sgml else ".xml")
    if records.is_json and not json_records.has_several_lines(text):
        return written(provided, places)  # An object may have more in it than its list of records.
    return Release(text, SUFFIXES.get(records.separator, ".txt"))


def written(items: Items, places: list[int]) -> Release:
    """In the simplest layout that is read back the same."""
    records = items.records
    if isinstance(records, Markup) and items.ids and len(places) == 1:
        return Release(
            wmt.write(items.ids, records.texts(places[0]), wmt.SOURCE, records.source_language), ".xml"
        )
    if items.ids is None and len(places) == 1 and (text := _as_plain_lines(records.texts(places[0]))):
        return Release(text)
    header = [records.heading(place) or f"column_{place + 1}" for place in places]
    if len(places) == 1 and not records.header:
        header = ["source"]
    columns = [records.columns[place] for place in places]
    if items.ids is not None:
        header, columns = ["id", *header], [items.ids, *columns]
    if not records.is_json:
        text = record_format.write(Records(header, columns))
        if _is_read_as(text, Records(header, columns)):
            return Release(text, ".csv")
    return Release(record_format.write(Records(header, columns, separator=None)), ".jsonl")


def as_run(source: Source, outputs: list[str]) -> str:
    """A run in the input's own layout."""
    if source.shape is None:
        return "".join(f"{output}\n" for output in outputs)
    if isinstance(source.shape, Markup) and source.ids:
        return wmt.write(source.ids, outputs, wmt.OUTPUT, "")
    separator = source.shape.separator
    if source.ids is None:
        return record_format.write(Records(["output"], [outputs], separator=separator))
    needs_quotes = separator in (",", ";", "|") and any(separator in text or '"' in text for text in outputs)
    if separator is not None and not source.shape.header and not needs_quotes:
        return "".join(f"{id}{separator}{output}\n" for id, output in zip(source.ids, outputs, strict=True))
    return record_format.write(Records(["id", "output"], [source.ids, outputs], separator=separator))


def _as_plain_lines(texts: list[str]) -> str | None:
    text = "".join(f"{line}\n" for line in texts)
    return text if filled_lines(text) == texts and _is_read_as(text, None) else None


def _is_read_as(text: str, expected: Records | None) -> bool:
    try:
        records = layouts.recognise(text, Roles())
    except Refusal:
        return False
    if records is None or expected is None:
        return records is expected
    return (records.header, records.columns) == (expected.header, expected.columns)


def _sources_of_markup(items: Items) -> list[int]:
    """The references of one direction are often the source of the other."""
    return roles.find(items.records, wmt.SOURCE)[:1] or items.other_places[:1]


def _named(items: Items, options: Roles) -> list[int]:
    places = roles.require(items.records, "release", options.release)
    return sorted(place for place in places if place != items.id_place)


def _is_named_as_answers(records: Records, place: int) -> bool:
    name = records.kind(place) if isinstance(records, Markup) else records.heading(place)
    return bool(names.REFERENCE.fullmatch(name) or names.OUTPUT.fullmatch(name))


def _unnamed(records: Records, places: list[int]) -> Unsettled:
    choices = roles.names_of(records, places)
    cause = _("Name the fields that teams get with the option release. The choices are: {fields}.")
    return Unsettled(cause.format(fields=roles.spell(choices)), "release", choices)


def _holds_answers(records: Records, place: int, others: Iterable[int]) -> Unsettled:
    cause = _("The field {field} holds the true answers, and teams would get it.")
    choices = roles.names_of(records, [other for other in others if other != place])
    return Unsettled(cause.format(field=quote(records.name(place))), "release", choices)
