"""Settles which column of a table holds the tokens and which the tags."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from scoring.formats.document import Document, Tags
from scoring.formats.records import roles as role_options
from scoring.formats.records.roles import Roles, spell
from scoring.formats.tokens import ids, rows, tag_shapes
from scoring.formats.tokens.headings import ENTITY_NAME, POS_NAME, TAG_NAME, TOKEN_NAME
from scoring.formats.tokens.table import Table
from scoring.messages import gettext as _
from scoring.refusal import Refusal, Unsettled, quote

FRACTION = re.compile(r"-?\d*\.\d+(?:e-?\d+)?")
PRINTED_LIST = re.compile(r"""\[['"].*['"]\]""")
MANY_TAGS = 50


class Wanted(Enum):
    """What a task needs of a file beside its tokens."""

    TOKENS = auto()  # Nothing, since the file stands for an input.
    WORDS = auto()
    TAGS = auto()
    ENTITIES = auto()


@dataclass(frozen=True)
class Choice:
    """Each role is settled by itself, so that one can be shown while another is refused."""

    table: Table
    wanted: Wanted
    roles: Roles

    @cached_property
    def ids(self) -> list[int]:
        if self.roles.id:
            return self._named("id", [self.roles.id])
        found = ids.find(self.table, spare=1 if self.wanted is Wanted.TOKENS else 2)
        names = [self.roles.text, *self.roles.answer]
        taken = [place for name in names if name for place in role_options.find(self.table.top, name)]
        return [place for place in found if place not in taken]

    @cached_property
    def text(self) -> int:
        if self.roles.text:
            return self._one("text", [self.roles.text])
        places = [place for place in self._filled if place not in self.ids]
        if named := self._headed(TOKEN_NAME, places):
            return named[0]
        if self.roles.answer == ("1",):
            places = [place for place in places if place]
        if not places:
            raise self._doubt("text", _("No column holds tokens. Name one with the option text."))
        if len(places) > 2:
            ids.refuse_half_numbered(self.table, places[0])
        return places[0]

    @cached_property
    def answer(self) -> int | None:
        if self.wanted is Wanted.TOKENS:
            return None
        if self.roles.answer:
            return self._named_answer()
        if self.wanted is Wanted.WORDS:
            return next(iter(self._positions or self._candidates or self._others), None)
        if not self._others and self.table.header:
            cause = _("The file needs both tokens and tags, and only {name} has a value for each token.")
            raise Refusal(cause.format(name=spell([self.table.top.name(self.text)])))
        if not self._others:
            raise rows.missing_column(
                self.table.top.columns[self.text][0] or "_", 1, 1, int(self.table.lines[0])
            )
        usual = self._headed(ENTITY_NAME if self.wanted is Wanted.ENTITIES else POS_NAME, self._others)
        for places in (usual, self._candidates):
            if len(places) == 1:
                return places[0]
        if self._candidates:
            names = role_options.names_of(self.table.top, self._candidates)
            cause = _("Several columns hold tags: {names}. Name one with the option answer.")
            raise Unsettled(cause.format(names=spell(names)), "answer", names)
        return (self._headed(TAG_NAME, self._others) or self._others)[-1]

    @property
    def scored(self) -> int | None:
        """The column that counts. Of tags beside words, only their positions do."""
        is_dropped = self.wanted is Wanted.WORDS and self.answer not in self._positions
        return None if is_dropped else self.answer

    def document(self) -> Document:
        table = self.table
        if not len(table):
            return Document.of([], [], [], tags=[])
        tags = None if self.answer is None else table.columns[self.answer]
        if self.answer is not None:
            self._refuse_other_than_tags(self.answer)
        openers = ids.sentence_openers(table, self.ids)
        sentences = np.append(openers, len(table))
        positions = [place for place in self._positions if place != self.answer]
        words = tag_shapes.word_openers(table.columns[positions[0]], sentences) if positions else None
        is_plain_choice = self.answer == table.top.places[-1] and len(self._candidates) < 2
        return Document(
            *table.spelled(self.text),
            sentences,
            table.lines,
            tags,
            documents=np.searchsorted(table.marks, table.lines[openers]) if table.marks else None,
            word_openers=words,
            tag_column="" if self.answer is None or is_plain_choice else table.top.name(self.answer),
        )

    @cached_property
    def _filled(self) -> list[int]:
        return [place for place, column in enumerate(self.table.columns) if column.names != [""]]

    @cached_property
    def _others(self) -> list[int]:
        return [place for place in self._filled if place != self.text and place not in self.ids]

    @cached_property
    def _positions(self) -> list[int]:
        """In a few rows, tags with types may as well be entities that fill the text."""
        columns = self.table.columns
        places = [place for place in self._others if tag_shapes.holds_positions(columns[place])]
        is_long = len(self.table) >= 20 or self.wanted is Wanted.WORDS
        return [place for place in places if is_long or max(map(len, columns[place].names)) <= 2]

    @cached_property
    def _candidates(self) -> list[int]:
        """The columns that could hold the tags."""
        if self.wanted is Wanted.TAGS:
            return [place for place in self._others if self._could_be_tags(place)]
        columns = self.table.columns
        tagged = [place for place in self._others if tag_shapes.holds_entities(columns[place])]
        chunks = [place for place in tagged if tag_shapes.holds_phrases(columns[place])]
        entities = [place for place in tagged if place not in chunks and place not in self._positions]
        if entities or not tagged or tagged[-1] == self._others[-1]:
            return entities or tagged
        # Chunks are the answers only if nothing follows them.
        return [*tagged, self._others[-1]]

    def _could_be_tags(self, place: int) -> bool:
        """It is no note that every row repeats, no confidence and no lemma."""
        names = self.table.columns[place].names
        if (len(names) == 1 and (len(self.table) > 10 or names[0] in tag_shapes.BLANKS)) or all(
            map(FRACTION.fullmatch, names)
        ):
            return False
        cells, tokens = self.table.top.columns[place], self.table.top.columns[self.text]
        lemmas = sum(cell.casefold() == token.casefold() for cell, token in zip(cells, tokens, strict=True))
        return lemmas <= 0.4 * len(cells)

    def _named_answer(self) -> int:
        place = self._one("answer", list(self.roles.answer))
        column = self.table.columns[place]
        is_blank = set(column.names) <= {"", "_"}
        if place == self.text or is_blank or self._has_entities_elsewhere(column):
            cause = _("The option answer names {name}, which holds no tags in this file.")
            raise self._doubt("answer", cause.format(name=spell([self.table.top.name(place)])))
        return place

    def _has_entities_elsewhere(self, column: Tags) -> bool:
        """A word or a part of speech may now and then look like an entity tag."""
        if self.wanted is not Wanted.ENTITIES or tag_shapes.holds_entities(column):
            return False
        has_few = tag_shapes.count(column, _is_sure_entity_tag) < 0.05 * len(self.table)
        return has_few and any(map(tag_shapes.holds_entities, self.table.columns))

    def _refuse_other_than_tags(self, place: int) -> None:
        table = self.table
        tokens, tags = table.columns[self.text], table.columns[place]
        first_line = int(table.lines[0])
        is_by_character = max(map(len, tokens.names)) == 1
        if place in table.numeric_places and (self.wanted is not Wanted.WORDS or is_by_character):
            raise numeric_tags(table.top.name(place), first_line)
        pairs = list(zip(table.top.columns[self.text], table.top.columns[place], strict=True))
        if 2 * sum(_is_sentence(*pair) for pair in pairs) > len(pairs) > 2:
            cause = _(
                "Each row holds a whole sentence. Give a token a line, "
                "or JSON Lines with a list of tokens and a list of tags."
            )
            raise Refusal(cause, line=first_line)
        if not (self.roles.text or self.roles.answer) and self._are_swapped(tokens, tags):
            cause = _(
                "The columns are probably swapped: put the token first and the tag last, "
                "or name them with the options text and answer."
            )
            raise self._doubt("text", cause, first_line)
        if "" in tags.names and self.wanted is not Wanted.WORDS:
            row = int(np.argmax(tags.ids == tags.names.index("")))
            raise rows.missing_column(tokens.names[tokens.ids[row]] or "_", 1, 2, int(table.lines[row]))

    def _are_swapped(self, tokens: Tags, tags: Tags) -> bool:
        if len(tags.names) > max(MANY_TAGS, 2 * len(tokens.names)):
            return True
        sure_tags = tag_shapes.count(tokens, _is_sure_entity_tag)
        are_positions = self.wanted is Wanted.WORDS and tag_shapes.holds_positions(tokens)
        are_tags = 2 * sure_tags > len(self.table) or are_positions
        return len(self.table) > 2 and are_tags and not tag_shapes.holds_entities(tags)

    def _headed(self, pattern: re.Pattern[str], places: list[int]) -> list[int]:
        return [place for place in places if pattern.fullmatch(self.table.top.heading(place)[:100])]

    def _named(self, option: str, names: list[str]) -> list[int]:
        return role_options.require(self.table.top, option, names)

    def _one(self, option: str, names: list[str]) -> int:
        places = self._named(option, names)
        if len(places) != 1:
            raise self._doubt(option, _("The option {option} must name one column.").format(option=option))
        return places[0]

    def _doubt(self, option: str, cause: str, line: int | None = None) -> Unsettled:
        choices = role_options.names_of(self.table.top, self.table.top.places)
        return Unsettled(cause, option, choices, line=line)


def numeric_tags(field: str, line: int) -> Refusal:
    cause = _(
        "The field {name} holds numbers, and the file does not say which tags they stand for. "
        "Write the tags' names instead: in Hugging Face's datasets, int2str of the field's feature gives them."
    )
    return Refusal(cause.format(name=quote(field)), line=line)


def _is_sure_entity_tag(cell: str) -> bool:
    """A lone letter such as I may be a word."""
    return cell in ("O", "B") or (len(cell) > 1 and tag_shapes.is_entity_tag(cell))


def _is_sentence(token: str, tag: str) -> bool:
    return len(token.split()) == len(tag.split()) > 1 or PRINTED_LIST.fullmatch(token) is not None
