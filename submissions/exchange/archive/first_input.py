"""The input that release 0.1.0 gave teams, which its archives do not hold."""

import re
from dataclasses import replace

from scoring import Refusal
from scoring.formats import records
from scoring.formats.records import Records
from scoring.formats.records.roles import NONE
from scoring.tasks import find_task
from scoring.tasks.base import Release
from scoring.tasks.parts.spelling import as_typed
from submissions.domain.datasets import reproducing
from submissions.domain.datasets.sources import Sources
from submissions.models import Role

UNKNOWN = Release("")
ID_NAME = re.compile(
    r"(?:[a-z]+[ _.-])?(?:id|uid|guid|idx|index|key)|(?:tweet|doc|item|pair|row)id|编号|編號", re.I
)
LABEL_NAME = re.compile(
    r"(?:(?:gold|true|predicted|pred)[ _.-]?)?(?:label|class|category)|prediction|predicted|pred|target|gold|"
    r"标签|標籤|类别|類別",
    re.I,
)


def of(sources: Sources) -> Release:
    """Its text is empty where it is not known. It always had the truth's ids."""
    try:
        if find_task(sources.task).answer_kind != "labels":
            return _by_plain_reading(sources)
        texts = sources.texts()
        if provided := texts[Role.SOURCE]:
            return Release(provided[0].content, ".csv")
        return Release(_without_labels(records.read(texts[Role.TRUTH][0].content)), ".csv")
    except Refusal:
        return UNKNOWN


def _by_plain_reading(sources: Sources) -> Release:
    """That release took whatever it did not recognise for plain text."""
    has_role = "separator" in reproducing.role_names(sources.task)
    options = {"separator": NONE} if has_role else {}
    plain = replace(sources, language="", options={**options, **sources.options}, earlier=UNKNOWN)
    release = plain.make_scorer().release
    return Release(release.input, release.suffix)


def _without_labels(truth: Records) -> str:
    """The ids and the other columns, less any that is named like a label or that determines it."""
    named = [place for place in truth.places if truth.heading(place)]
    like_labels = [place for place in named if LABEL_NAME.fullmatch(truth.heading(place))]
    id_places = [place for place in named if truth.heading(place).lower() == "id"]
    id_places += [place for place in named if ID_NAME.fullmatch(truth.heading(place))]
    id_place = [*id_places, *(place for place in named if place not in like_labels), 0][0]
    others = [place for place in named or truth.places if place != id_place]
    label_place = [*like_labels, *others, 0][0]
    labels = truth.texts(label_place)

    def is_released(place: int) -> bool:
        if place in (id_place, label_place, *like_labels) or "label" in truth.heading(place).lower():
            return False
        column = truth.texts(place)
        values = len(set(column))
        determines = 2 * values <= len(column) and len(set(zip(column, labels, strict=True))) == values
        return not determines and list(map(as_typed, column)) != list(map(as_typed, labels))

    places = list(filter(is_released, named))
    header = ["id", *map(truth.heading, places)]
    return records.write(Records(header, list(map(truth.texts, [id_place, *places]))))
