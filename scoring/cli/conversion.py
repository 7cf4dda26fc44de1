"""Turns annotated corpora into the files that a bakeoff hands out."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from scoring.formats import columns, conllu, segmented, span_lines
from scoring.formats.document import Document, Span
from scoring.formats.lines import line_at
from scoring.formats.markup import ace, bakeoff_xml
from scoring.formats.text import File, Text, Unencodable, encode
from scoring.formats.tokens.table import DOCUMENT_MARK
from scoring.reading import NEW_IDS
from scoring.refusal import Refusal, count, naming
from scoring.scorer import Scorer
from scoring.tasks import make_task
from scoring.tasks.ner import NamedEntities
from scoring.tasks.parts import entities
from scoring.tasks.pos import PartsOfSpeech
from scoring.tasks.ws import Segmentation

ACE_SUFFIXES = (".sgm", ".apf.xml")


@dataclass
class Converter:
    target: str
    task: str | None = None  # Whose input to derive. By default the format decides.
    encoding: str | None = None
    output_encoding: str = "utf-8"
    language: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    provided_input: Path | None = None
    notices: list[str] = field(default_factory=list)

    def convert(self, paths: Sequence[Path]) -> bytes:
        """The files one after another. In tag columns, each of several is marked as a document."""
        sources = list(dict.fromkeys(source for path in paths for source in _sources(path)))
        is_marked = len(sources) > 1 and self.target in ("ner", "pos")
        mark = f"{DOCUMENT_MARK}\tO\n\n" if is_marked else ""
        return encode("".join(mark + self._convert(source) for source in sources), self.output_encoding)

    def _convert(self, path: Path) -> str:
        text = self._text(path)
        with naming(text.name):
            is_ace = path.name.lower().endswith(".sgm")
            converted = self._from_ace(path, text) if is_ace else self._from_text(text)
            try:
                encode(converted, self.output_encoding)
            except Unencodable as refusal:
                # The line to mend is the source's, not the output's.
                place = text.content.find(refusal.character)
                refusal.line = line_at(text.content, place) if place >= 0 else None
                raise
            return converted

    def _from_ace(self, path: Path, text: Text) -> str:
        if "ws" in (self.target, self.task):
            raise Refusal("ACE files do not mark words. Convert them to ner, spans or input.")
        document = ace.read(text, self._text(_beside(path, ".apf.xml")))
        if self.target == "input":
            return columns.write_tokens(document)
        if self.target == "pos":
            raise Refusal("The file has no parts of speech.")
        token_at = partial(bisect_left, document.offsets.tolist())
        names = [Span(token_at(start), token_at(end), label) for start, end, label in document.spans or []]
        return self._with_names(document, names, text)

    def _from_text(self, text: Text) -> str:
        """The task that would score the output reads the file, so both refuse the same."""
        if self.target == "input":
            return self._input(text)
        task = make_task("ner" if self.target == "spans" else self.target, self.language, self.options)
        if isinstance(task, Segmentation):
            return segmented.write(task.read_truth(text))
        if isinstance(task, PartsOfSpeech):
            return _with_tags(task.read_truth(text))
        assert isinstance(task, NamedEntities)
        # XML is tagged by character, because its words may be the hidden truth of a segmentation task.
        document, names = task.read_truth(text)
        if document.tags and self.target == "ner" and not (task.map or task.strict):
            return _with_tags(document)
        return self._with_names(document, names.spans(), text)

    def _input(self, truth: Text) -> str:
        task = make_task(self.task or _usual_task(truth.content), self.language, self.options)
        provided = self._text(self.provided_input) if self.provided_input else None
        release = Scorer(task, truth, input=provided).release
        if release.keys:
            self.notices.append(NEW_IDS)
        self.notices += release.warnings
        return release.input

    def _with_names(self, document: Document, names: list[Span], text: Text) -> str:
        if self.target == "spans":
            return span_lines.write_tokens(document, names)
        if nested := len(set(names)) - len(entities.outermost(names)):
            self.notices.append(
                f"{text.name} has {count(nested, 'name')} within another, which one tag a token cannot hold. "
                "The outer ones were kept; --to spans keeps all."
            )
        return columns.write(document, entities.bio_tags(names, len(document)))

    def _text(self, path: Path) -> Text:
        return File.read(path).decode(self.encoding)


def _with_tags(document: Document) -> str:
    assert document.tags
    return columns.write(document, [document.tags.names[tag] for tag in document.tags.ids.tolist()])


def _sources(path: Path) -> list[Path]:
    """A folder stands for its ACE documents, and an .apf.xml file for the .sgm beside it."""
    if path.is_dir():
        if documents := sorted(path.rglob("*.[sS][gG][mM]")):
            return documents
        raise Refusal(f"{path} is a folder with no .sgm files in it.")
    return [_beside(path, ".sgm") if path.name.lower().endswith(".apf.xml") else path]


def _beside(path: Path, suffix: str) -> Path:
    """The other file of an ACE document, in any letter case."""
    old_suffix = next(known for known in ACE_SUFFIXES if path.name.lower().endswith(known))
    wanted = path.with_name(path.name[: -len(old_suffix)] + suffix)
    if wanted.exists():
        return wanted
    same_name = (other for other in path.parent.glob("*") if other.name.lower() == wanted.name.lower())
    return next(same_name, wanted)


def _usual_task(text: str) -> str:
    if bakeoff_xml.recognises(text):
        return "ws"
    if conllu.recognises(text):
        return "pos"
    raise Refusal("Say whose input this is, as in --task ws or --task ner.")
