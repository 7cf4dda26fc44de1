"""Which field of a file holds the ids, the references or a system's output."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

from scoring import limits
from scoring.formats.markup import wmt
from scoring.formats.markup.wmt import Markup
from scoring.formats.records import Records, roles
from scoring.formats.records.header import ID_NAME
from scoring.formats.records.items import Items, nested_records
from scoring.formats.records.roles import NONE, Roles
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, Unsettled, quote
from scoring.tasks.items.questions import PYTHON_LIST
from scoring.tasks.segments import names
from scoring.tasks.segments.layouts import ID

LINE_BREAK = re.compile(r"\r?\n")


def of_truth(records: Records, options: Roles, language: str) -> Items:
    answers = roles.require(records, "answer", options.answer)
    _refuse_stray_separator(records, answers)
    if options.id:
        id_place = next(iter(roles.require(records, "id", [options.id])), None)
    else:
        id_place = usual_id(records, answers)
    others = Items(records, id_place, []).other_places
    released = [place for name in options.release for place in roles.find(records, name)]
    # To release the field that is named as the references is a slip, and must not make the source the answer.
    unreleased = [place for place in others if place not in released]
    is_slip = names.matching(records, others, names.REFERENCE) and not names.matching(
        records, unreleased, names.REFERENCE
    )
    candidates = others if is_slip else unreleased or others
    return Items(records, id_place, answers or _usual_references(records, candidates, language))


def _refuse_stray_separator(records: Records, answers: list[int]) -> None:
    """Without a header, a tab within one text would pass for another column, and shift that row's fields."""
    last = records.places[-1]
    if records.header or records.is_json or last in answers or len(records) < 3:
        return
    filled = [row for row, text in enumerate(records.texts(last)) if text]
    if 0 < len(filled) <= max(1, len(records) // 10):
        cause = _("This row has more fields than the others. One of its texts probably holds the separator.")
        raise Refusal(cause, line=records.lines[filled[0]])


def of_other(records: Records, options: Roles) -> Items:
    """An input or a run, with its ids. It need not have the truth's layout, so an option counts where it fits."""
    if options.id == NONE and not isinstance(records, Markup):
        return Items(records, usual_id(records, []) if records.header else None, [])
    is_fitting = options.id and not (options.id.isdecimal() and (records.header or len(records.columns) == 1))
    named = roles.find(records, options.id) if is_fitting else []
    usual = usual_id(records, [])
    if options.id.isdecimal() and usual is not None and len(records.columns) == 2:
        named = []
    return Items(records, named[0] if named else usual, [])


def usual_id(records: Records, taken: Sequence[int]) -> int | None:
    """Sentences are all different, and those of Chinese have no spaces, so that alone shows no ids."""
    free = [place for place in records.places if place not in taken]
    by_name = names.matching(records, free, ID_NAME)
    for place in by_name:
        # Beside English, id is Indonesian.
        if records.heading(place).lower() == "id" and not _is_prose(records.texts(place)):
            return place
    # A field such as doc_id may be shared by a document's segments.
    for place in by_name:
        if len(set(records.texts(place))) == len(records) and not _is_prose(records.texts(place)):
            return place
    if 0 not in free or len(records.columns) == 1 or names.is_known(records.heading(0)):
        return None
    first = records.texts(0)
    return 0 if all(map(ID.fullmatch, first)) and len(set(first)) > 0.8 * len(first) else None


def _is_prose(texts: list[str]) -> bool:
    return 2 * sum(text.count(" ") > 1 for text in texts) > len(texts)


def _usual_references(records: Records, candidates: list[int], language: str) -> list[int]:
    if isinstance(records, Markup):
        found = [place for place in candidates if records.kind(place) == wmt.REFERENCE]
        # WMT gave each side of its early test sets as a srcset.
        if found or (records.is_sgml and len(candidates) == 1):
            return found or candidates
        raise Refusal(_("The XML has no references, which are its ref elements."))
    if len(candidates) == 1:
        return candidates
    if not candidates:
        raise Refusal(_("The file has no field for the answers beside its ids."), line=records.lines[0])
    found = names.matching(records, candidates, names.REFERENCE)
    if len({names.REFERENCE.sub(r"\g<stem>", records.heading(place)).casefold() for place in found}) == 1:
        return found
    if not found and len(in_language := names.in_language(records, candidates, language)) == 1:
        return in_language
    if cause := nested_records(records, candidates):
        raise Refusal(cause, line=records.lines[0])
    choices = roles.names_of(records, candidates)
    cause = _(
        "Each row has several fields, which may be a source or references: {names}. "
        "Name the references with the option answer."
    ).format(names=roles.spell(choices))
    advice = "" if records.is_json else _("If each line is one text, set the option separator to none.")
    raise Unsettled(paragraph(cause, advice), "answer", choices, line=records.lines[0])


def of_run(
    records: Records, options: Roles, language: str, source: list[str], ids: list[str] | None
) -> Items:
    id_place = of_other(records, options).id_place
    if id_place is None and ids:  # Ids of any form are known by being the input's.
        known = set(ids)
        id_place = next((place for place in records.places if known.issuperset(records.texts(place))), None)
    candidates = Items(records, id_place, []).other_places
    if isinstance(records, Markup):
        found = _outputs_of_markup(records, candidates)
    else:
        named = [
            place for name in options.answer if not name.isdecimal() for place in roles.find(records, name)
        ]
        in_order = sorted(source)
        if len(candidates) > 1:
            candidates = [
                place for place in candidates if sorted(records.texts(place)) != in_order
            ] or candidates
        found = (
            names.matching(records, candidates, names.OUTPUT)
            or [place for place in named if place in candidates]
            or names.matching(records, candidates, names.REFERENCE)
            or names.in_language(records, candidates, language)
            or candidates
        )
    if not found:
        raise Refusal(_("The file has no field for the answers beside its ids."), line=records.lines[0])
    if len(found) > 1:
        cause = _(
            "Each row has several fields, and it is unclear which is the output: {names}. "
            "Send the texts alone, one a line, or each with its id."
        )
        raise Refusal(cause.format(names=roles.spell(roles.names_of(records, found))), line=records.lines[0])
    return Items(records, id_place, found)


def _outputs_of_markup(records: Markup, candidates: list[int]) -> list[int]:
    for kind in (wmt.OUTPUT, wmt.REFERENCE):
        if found := [place for place in candidates if records.kind(place) == kind]:
            return found
    if records.is_sgml:
        return candidates
    raise Refusal(_("This is the input itself. Send your system's output."), line=1)


def segments(
    records: Records, place: int, line_break: str, *, may_be_several: bool = False
) -> list[list[str]]:
    """A field's texts, each on one line. A JSON list under a name such as references gives several columns."""
    column = records.columns[place]
    if not records.is_json and all(map(PYTHON_LIST.fullmatch, records.texts(place))):
        with suppress(ValueError, SyntaxError):  # As pandas writes lists into cells.
            column = list(map(ast.literal_eval, column))
    columns = [column]
    if any(isinstance(value, list | dict) for value in column):
        lists = [value if isinstance(value, list) else [value] for value in column]
        name = records.heading(place)
        is_several = may_be_several and names.SEVERAL_TEXTS.fullmatch(name)
        _refuse_other_values(records, place, lists, bool(is_several or names.SENTENCES.fullmatch(name)))
        if is_several:
            most = max(1, *map(len, lists))
            refuse_too_many(most)
            columns = [[texts[at] if at < len(texts) else "" for texts in lists] for at in range(most)]
        else:
            columns = [["\n".join(filter(None, texts)) for texts in lists]]
    as_texts = Records(None, columns, separator=records.separator)
    return [[_on_one_line(text, line_break) for text in as_texts.texts(at)] for at in as_texts.places]


def refuse_too_many(references: int) -> None:
    if references > limits.REFERENCES:
        cause = _("The truth has {count:,} references for a segment, and the limit is {most}.")
        raise Refusal(cause.format(count=references, most=limits.REFERENCES))


def _refuse_other_values(records: Records, place: int, lists: list[list[object]], takes_lists: bool) -> None:
    for row, values in enumerate(lists):
        if (len(values) > 1 and not takes_lists) or not all(
            isinstance(value, str | None) for value in values
        ):
            cause = _(
                "The field {field} holds a list or an object where one text belongs. "
                "Only a field named references may list several texts, and one named summary its sentences."
            )
            raise Refusal(cause.format(field=quote(records.name(place))), line=records.lines[row])


def _on_one_line(text: str, line_break: str) -> str:
    """The tokenizers part segments by line feeds and NULs."""
    if "\n" in text:
        text = LINE_BREAK.sub(line_break, text.strip())
    return text.replace("\0", " ")
