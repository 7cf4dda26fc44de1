"""What a manifest gives and what the site has, under the same keys, so that the two can be compared.

A key reads as "corpus ws/news: licence". Its value is plain JSON, and is fit to be shown.
"""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from django.db.models import Model

from scoring.formats.records import roles
from scoring.formats.records.roles import Roles
from scoring.refusal import naming
from scoring.tasks import find_task
from submissions.domain.corrections import proposals
from submissions.domain.datasets import extra_files, reproducing
from submissions.domain.datasets.sources import DATA_SLOTS, RATINGS
from submissions.domain.ratings import binding
from submissions.domain.rules import schedule, shapes
from submissions.exchange.boards import merging as boards
from submissions.exchange.manifest import SLOT_KEYS, CorpusSection, Manifest, Read
from submissions.exchange.manifest_types import NEVER, UNLIMITED
from submissions.exchange.merge import listed_data
from submissions.exchange.questions import merging as questions
from submissions.exchange.rounds import merging as rounds
from submissions.exchange.rounds.merging import LIMITS
from submissions.models import Bakeoff, Corpus, GuidelinesFile, Split
from submissions.models.stored_file import digest

Values = dict[str, Any]

SETTINGS = ("title", "description", "rules", "tracks", "approve_by_hand", "anonymous")
ABOUT_PAGE = ("title", "body")
ABOUT_CORPUS = (
    "title",
    "licence",
    "guidelines",
    "data_link",
    "link_has_test",
    "withhold_development",
    "columns",
)
ABOUT_SCORER = ("time_limit", "share_scorer")
ABOUT_DATA = ("language", "encoding")


def on_site(bakeoff: Bakeoff) -> Values:
    values = _keyed("settings", fields_of(bakeoff, SETTINGS))
    values |= _dates(fields_of(bakeoff, schedule.MILESTONES))
    values |= of_rounds(map(shapes.keys_of, bakeoff.rounds))
    for special in bakeoff.special_quotas.select_related("corpus"):
        corpus_name = str(special.corpus or "")
        values |= _limits(special.round, fields_of(special, LIMITS), corpus_name, special.track)
    for part, about in [*boards.on_site(bakeoff), *questions.on_site(bakeoff)]:
        values |= _keyed(part, about)
    for page in bakeoff.pages.all():
        values |= _keyed(f"page {page.slug}", fields_of(page, ABOUT_PAGE))
    for corpus in bakeoff.corpora.prefetch_related("editions__files", "extra_files"):
        guidelines = GuidelinesFile.objects.filter(corpus=corpus).values_list("sha256", flat=True)
        about = fields_of(corpus, ABOUT_CORPUS) | {"guidelines_file": _files(guidelines)}
        about |= about_scorer(corpus)
        about["tracks"] = ", ".join(corpus.special_tracks)
        about["files"] = _named_files((file.file_name, file.sha256) for file in corpus.extra_files.all())
        values |= _keyed(f"corpus {corpus}", about) | data_on_site(corpus)
    return values


def in_manifest(manifest: Manifest, read: Read) -> Values:
    """Only the keys that it gives."""
    values = _keyed("settings", manifest.given(SETTINGS))
    values |= _dates(manifest.schedule.given(schedule.MILESTONES))
    for part, about in rounds.in_manifest(manifest):
        values |= _keyed(part, about)
    for special in manifest.special_quotas:
        values |= _limits(special.round, special.given(LIMITS), special.corpus_name, special.track or "")
    for part, about in [*boards.in_manifest(manifest.boards), *questions.in_manifest(manifest.questions)]:
        values |= _keyed(part, about)
    for page in manifest.pages:
        values |= _keyed(f"page {page.slug}", page.given(ABOUT_PAGE))
    for section in manifest.corpora:
        about = section.given(ABOUT_CORPUS + ABOUT_SCORER)
        for key, name in section.given(["guidelines_file"]).items():
            about[key] = _files([digest(read(name))] if name else [])
        if section.given(["tracks"]):
            about["tracks"] = ", ".join(section.tracks)
        if section.given(["files"]):
            files = extra_files.by_name(map(read, section.files))
            about["files"] = _named_files((name, digest(file)) for name, file in files.items())
        values |= _keyed(f"corpus {section.name}", about) | _data_in_manifest(section, read)
    return values


def of_rounds(keys: Iterable[shapes.Keys]) -> Values:
    values: Values = {}
    for part, about in rounds.of_rounds(keys):
        values |= _keyed(part, about)
    return values


def about_scorer(corpus: Corpus) -> Values:
    return fields_of(corpus, ABOUT_SCORER) if corpus.task_class.takes_scorer else {}


def data_on_site(corpus: Corpus) -> Values:
    """The scorer's version is no part of it, since neither a manifest nor an organizer sets that."""
    edition = corpus.edition(Split.TEST)
    if edition is None:
        return {}
    task = corpus.task_class()
    defaults = {name: getattr(task, name) for name in task.option_meanings()}
    defaults |= dict.fromkeys([*reproducing.role_names(corpus.task), "rank_by"], "")
    data = fields_of(edition, ABOUT_DATA) | _options(corpus.task, defaults | edition.options)
    for slot, files in proposals.files_in_force(corpus).items():
        if slot == RATINGS:
            data[SLOT_KEYS[slot]] = _files(binding.table_sha256(file.read()) for file in files)
        elif task.takes_scorer or slot in DATA_SLOTS:
            data[SLOT_KEYS[slot]] = _files(file.sha256 for file in files)
    return _keyed(f"data of {corpus}", data)


def plain_option(task: str, name: str, value: Any) -> Any:
    """The same for every spelling of a role, such as 2 and "2". A role or `rank_by` that is not set is ""."""
    if name == "rank_by":
        return "" if str(value).casefold() == find_task(task).ranking.casefold() else str(value).casefold()
    if name not in reproducing.role_names(task):
        return value
    given = Roles.of({name: value})
    if name == "release":
        return ",".join(sorted(field.casefold() for field in given.release))
    return given.settings().get(name, "")


def is_unset_addition(key: str, value: Any) -> bool:
    """Whether it is a key that earlier releases lacked, and that nobody has set."""
    is_option = key.partition(": options.")[2] in [*roles.MEANINGS, "rank_by"]
    return value == "" and (is_option or key.endswith((": tracks", ": files", ": ratings")))


def data_of(values: Values, section: CorpusSection) -> Values:
    return {key: value for key, value in values.items() if part_of(key) == f"data of {section.name}"}


def part_of(key: str) -> str:
    """The page, quota or other part of the bakeoff that a key belongs to."""
    return key.partition(": ")[0]


def fields_of(record: Model, names: Iterable[str]) -> Values:
    return {name: getattr(record, name) for name in names}


def differing(record: Model, given: Values) -> Values:
    """The given values that the record does not have already."""
    return {name: value for name, value in given.items() if _plain(value) != _plain(getattr(record, name))}


def _data_in_manifest(section: CorpusSection, read: Read) -> Values:
    with naming(f"corpus {section.name}"):
        data = section.given(ABOUT_DATA) | _options(section.task, section.all_options)
    for slot, files in listed_data.by_slot(section, read).items():
        data[SLOT_KEYS[slot]] = _files(map(binding.table_sha256 if slot == RATINGS else digest, files))
    return _keyed(f"data of {section.name}", data)


def _keyed(part: str, values: Values) -> Values:
    return {f"{part}: {name}": _plain(value) for name, value in values.items()}


def _plain(value: Any) -> Any:
    """A browser sends a text back with other line ends, which is no change."""
    return value.replace("\r\n", "\n") if isinstance(value, str) else value


def _dates(dates: Mapping[str, datetime | None]) -> Values:
    written = {name: date.astimezone(UTC).isoformat() if date else NEVER for name, date in dates.items()}
    return _keyed("schedule", written)


def _limits(round: str, limits: Mapping[str, int | None], corpus: str, track: str) -> Values:
    scope = "/".join(filter(None, [corpus, track]))
    part = f"{round} quota of {scope}"
    return _keyed(part, {span: UNLIMITED if limit is None else limit for span, limit in limits.items()})


def _options(task: str, options: Values) -> Values:
    return {f"options.{name}": plain_option(task, name, value) for name, value in options.items()}


def _files(digests: Iterable[str]) -> str:
    return ", ".join(f"SHA-256 {sha256}" for sha256 in digests)


def _named_files(digests: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{name} (SHA-256 {sha256})" for name, sha256 in sorted(digests))
