"""A bundle as a manifest in memory, with the list of what could not be carried over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from scoring import Refusal
from scoring.refusal import quote
from submissions.domain.background.jobs import Progress
from submissions.domain.organizing import questions
from submissions.exchange import loading
from submissions.exchange.codabench.converting import corpora, handouts, pages, rounds, words
from submissions.exchange.codabench.converting.trying import Shelf
from submissions.exchange.codabench.reading.bundle import Bundle, Phase
from submissions.exchange.codabench.reading.opening import Opened
from submissions.exchange.manifest import CorpusSection, Manifest, explain
from submissions.exchange.merge import leaks
from submissions.exchange.merge.corpus_data import Plan
from submissions.exchange.questions.section import QuestionSection
from submissions.models import Question, Split
from submissions.models.teams.entry import OPEN_TRACK

# What a key that has no counterpart here stands for. Other such keys are listed by name.
LACKING = {
    "image": "The logo was left out.",
    "auto_migration": "Runs are not copied from one phase to the next. Teams upload to each round.",
    "auto_migrate_to_this_phase": "Runs are not copied from one phase to the next. Teams upload to each round.",
    "enable_detailed_results": "Teams see the figures, and no page that the scoring program writes.",
    "admin_names": "The other organizers are not known here. Invite them on the organizers' page.",
    "ingestion_program": "The ingestion program was left out, since its phase takes only results.",
    "key": "A task is given only by its key on Codabench. Download the bundle with its files.",
}


@dataclass(frozen=True)
class Converted:
    prepared: loading.Prepared
    corpora: list[corpora.Planned]
    notes: list[str]


def convert(opened: Opened, slug: str, now: datetime, progress: Progress) -> Converted:
    """It tries each scorer in the sandbox. Nothing that anyone sees is changed."""
    bundle = opened.bundle
    notes = list(opened.notes)
    title = words.title(bundle.title, 200)
    notes += [f"The phase {quote(phase.name, 60)} has no task." for phase in bundle.phases if not phase.tasks]
    phases = rounds.dated([phase for phase in bundle.phases if phase.tasks], now, notes)
    planned = corpora.plan(opened.contents, phases, bundle.columns, title, notes, progress)
    guard = handouts.Guard(planned, progress)
    guard.set_aside_leaking_data()
    timetable = _timetable(phases, planned, now, notes)
    handouts.add_extra_files(planned, opened.contents, guard, notes)

    def safe(text: str, name: str) -> str:
        if text and guard.leaking({"page.md": text.encode()}):
            notes.append(f"{name} holds hidden reference data, and was left out.")
            return ""
        return text

    def page(path: str) -> str:
        return safe(pages.text_of(opened.contents, path, notes), f"The page {quote(path, 80)}")

    terms = page(bundle.terms) if bundle.terms else ""
    shelf = Shelf()
    # The terms are each corpus's licence too, since that is what a team must accept.
    about = {"licence": terms, "share_scorer": bundle.shares_programs}
    sections = [
        _section(
            corpus.section(shelf) | about | {"guidelines": safe(corpus.guidelines, "A task's description")}
        )
        for corpus in planned
    ]
    keys = {
        "slug": slug,
        "title": title,
        "description": safe(bundle.description[: pages.LONGEST_TEXT], "The description"),
        "rules": terms,
        "approve_by_hand": bundle.approves_by_hand,
        "anonymous": bundle.is_anonymous,
        "tracks": [OPEN_TRACK],
        "corpus": sections,
        "page": _pages([(page_title, page(path)) for page_title, path in bundle.pages]),
        "question": _questions(bundle, notes),
    }
    try:
        manifest = Manifest.model_validate(keys | timetable)
    except ValidationError as error:
        raise Refusal("\n".join(map(explain, error.errors()))) from None

    splits = {corpus.name: corpus.drafts for corpus in planned}
    findings = leaks.refuse(None, manifest, shelf.__getitem__, splits, progress)
    plans = {name: Plan(None, {}, {**drafts}, findings=findings) for name, drafts in splits.items()}
    of_corpora = [note for corpus in planned for note in corpus.notes(bundle.columns)]
    all_notes = dict.fromkeys([*of_corpora, *notes, *_missing_parts(opened), *_lacking(bundle)])
    return Converted(loading.prepare_planned(manifest, shelf.__getitem__, plans), planned, list(all_notes))


def _section(keys: dict[str, Any]) -> CorpusSection:
    """A manifest's file must give each corpus a truth. A draft need not have one yet."""
    if "truth" in keys:
        return CorpusSection.model_validate(keys)
    return CorpusSection.model_construct(set(keys), truth=[], **keys)


def _timetable(
    phases: Sequence[Phase], planned: Sequence[corpora.Planned], now: datetime, notes: list[str]
) -> dict[str, Any]:
    of_phases = []
    for phase in phases:
        for split in Split:
            names = [
                corpus.name
                for corpus in planned
                if split in corpus.tasks and any(known is phase for known in corpus.tasks[split].phases)
            ]
            if names:
                of_phases.append(rounds.of_phase(phase, split, names))
    rounds.settle(of_phases, phases, notes)
    return rounds.sections(of_phases, {corpus.name for corpus in planned}, now)


def _pages(texts: Sequence[tuple[str, str]]) -> list[dict[str, str]]:
    sections: dict[str, dict[str, str]] = {}
    for title, body in texts:
        if body:
            slug = words.free_slug(title, "page", sections)
            sections[slug] = {"slug": slug, "title": words.title(title, 60), "body": body}
    return list(sections.values())


def _questions(bundle: Bundle, notes: list[str]) -> list[QuestionSection]:
    sections: dict[str, QuestionSection] = {}
    for keys in bundle.questions[: questions.MOST_QUESTIONS]:
        text = words.title(keys["text"], 200)
        key = words.free_slug(keys["key"], "question", sections)
        try:
            section = QuestionSection.model_validate(keys | {"key": key, "text": text})
            questions.require_fit(Question(**dict(section)))
        except (ValidationError, Refusal):
            notes.append(
                f"The fact sheet's question {quote(text, 60)} was left out, since its choices do not fit."
            )
        else:
            sections[key] = section
    if len(bundle.questions) > questions.MOST_QUESTIONS:
        notes.append(f"Only the first {questions.MOST_QUESTIONS} questions of the fact sheet were kept.")
    return list(sections.values())


def _missing_parts(opened: Opened) -> Iterator[str]:
    for phase in opened.bundle.phases:
        paths = [phase.public_data, phase.starting_kit]
        for task in phase.tasks:
            paths += [task.scoring_program, task.reference_data, task.input_data]
        for path in paths:
            if path and not opened.contents.part(path):
                yield f"The bundle names {quote(path, 80)}, and does not hold it."


def _lacking(bundle: Bundle) -> Iterator[str]:
    if bundle.docker_image:
        yield (
            f"The Docker image {quote(bundle.docker_image, 80)} is not used. A scorer has Python 3, NumPy, SciPy, "
            "pandas and scikit-learn, and what its requirements.txt adds."
        )
    keys = list(dict.fromkeys(bundle.unused_keys))
    yield from (LACKING[key] for key in keys if key in LACKING)
    if others := [quote(key, 60) for key in keys if key not in LACKING]:
        yield f"These settings have no counterpart here: {', '.join(others[:50])}."
