"""The field that offsets refer to, in a truth, in training data and in an input."""

import re
from dataclasses import dataclass, replace

from scoring.formats.records import Records, roles
from scoring.formats.records.items import ItemReader, Items
from scoring.formats.records.roles import Roles
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled

SPANS_NAME = re.compile(
    r"(?:(?:gold|true|predicted|pred)[ _.-]?)?(?:spans?|labels?|entities|offsets)|predictions?", re.I
)
HEADER_NAMES = ("spans", "span", "entities", "offsets")
TEXT = "text"


@dataclass(frozen=True)
class TextItems:
    items: Items
    text_place: int | None  # None where no field is plainly the text.

    @property
    def texts(self) -> list[str]:
        if self.text_place is None:
            names = roles.names_of(self.items.records, self.items.other_places)
            if not names:
                raise Refusal(
                    _("The file lacks the texts that the offsets refer to. Add them, or give an input.")
                )
            cause = _(
                "Name the field that the offsets refer to with the option text. The choices are: {fields}."
            )
            raise Unsettled(cause.format(fields=roles.spell(names)), "text", names)
        return self.items.records.texts(self.text_place)

    def for_teams(self, is_text_named: bool) -> Items:
        """As JSON, in which every program keeps a text's white space.

        Unless the option text has its name, the text's field is called text, so that a check finds it.
        """
        records = self.items.records
        header = [records.heading(place) or f"column {place + 1}" for place in records.places]
        if self.text_place is not None and not is_text_named:
            header = [f"{name} 2" if name.casefold() == TEXT else name for name in header]
            header[self.text_place] = TEXT
        return replace(self.items, records=replace(records, header=header, separator=None))


@dataclass(frozen=True)
class TextReader:
    roles: Roles

    @property
    def of_runs(self) -> ItemReader:
        return ItemReader(self.roles, SPANS_NAME, HEADER_NAMES)

    @property
    def of_texts(self) -> ItemReader:
        return replace(self.of_runs, keeps_spaces=True)

    def truth(self, text: str) -> TextItems:
        """An input may have the texts instead, so their field need not be here."""
        reader = self.of_texts
        records = reader.records(text)
        if not roles.find(records, self.roles.text):
            reader = replace(reader, roles=replace(self.roles, text=""))
        return self._with_text(reader.with_roles(records), may_be_numbered=True)

    def training(self, text: str) -> TextItems:
        return self._with_text(self.of_texts.other(text), may_be_numbered=True)

    def input(self, text: str) -> TextItems:
        return self._with_text(self.of_texts.input(text), may_be_numbered=False)

    def _with_text(self, items: Items, may_be_numbered: bool) -> TextItems:
        records = items.records
        is_numbered = self.roles.text.isdecimal()
        if self.roles.text and (may_be_numbered or not is_numbered):
            places = roles.find(records, self.roles.text)
        else:
            places = roles.find(records, TEXT) or items.other_places
        if not places and not may_be_numbered and len(items.other_places) == 1:
            places = items.other_places
        place = places[0] if len(places) == 1 and places[0] in items.other_places else None
        return TextItems(replace(items, records=_stripped(records, place)), place)


def _stripped(records: Records, text_place: int | None) -> Records:
    if records.is_json:
        return records
    columns = [
        column if place == text_place else list(map(str.strip, column))
        for place, column in enumerate(records.columns)
    ]
    return replace(records, columns=columns)
