"""Writes the demo's corpora, runs and manifests, and loads them as any organizer's would be."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from bakeoff_site.disk import stored_secret, write_durably
from submissions.demo import corpus, systems
from submissions.demo.corpus import Sentence, Word
from submissions.domain.accounts import bootstrap
from submissions.domain.organizing import organizers
from submissions.domain.rules import schedule
from submissions.domain.teams import registration
from submissions.exchange import loading
from submissions.models import Bakeoff

FINISHED, RUNNING = "demo-finished", "demo"
TIME_LEFT = timedelta(days=14)
RULES = """\
- Runs must be **fully automatic**: no editing by hand.
- The closed track allows only the corpus's training data.
- The open track allows anything, if you name it with the run.
"""
GENERATED = (
    "The corpus is generated from a small grammar: it is not real news, and the generator gave its labels."
)
SYSTEMS = [  # Team, track, run id, learner, and whether it also learns from text that the organizers did not give.
    ("Wide perceptron", "closed", "a", systems.perceptron(passes=3, window=2), False),
    ("Wide perceptron", "closed", "b", systems.perceptron(passes=1, window=2), False),
    ("Narrow perceptron", "closed", "a", systems.perceptron(passes=3, window=1), False),
    ("Hasty perceptron", "closed", "a", systems.perceptron(passes=1, window=1), False),
    ("隐马尔可夫 (HMM)", "closed", "a", systems.hidden_markov_model, False),
    ("Commonest tag", "closed", "a", systems.most_frequent_tag, False),
    ("Narrow perceptron", "open", "a", systems.perceptron(passes=1, window=1), True),
    ("隐马尔可夫 (HMM)", "open", "a", systems.hidden_markov_model, True),
]


@dataclass(frozen=True)
class Exercise:
    """One task on the demo's text, seen as tagging characters."""

    task: str
    tags_of: Callable[[Word], list[str]]
    write: Callable[[str, list[str]], str]

    def examples(self, sentences: list[Sentence]) -> list[systems.Example]:
        return [(corpus.plain(s), [tag for word in s for tag in self.tags_of(word)]) for s in sentences]


def _word_tags(word: Word) -> list[str]:
    return ["B", *"M" * (len(word.text) - 2), "E"] if len(word.text) > 1 else ["S"]


def _entity_tags(word: Word) -> list[str]:
    return [f"{'I' if at else 'B'}-{word.entity}" if word.entity else "O" for at in range(len(word.text))]


def _spaced(text: str, tags: list[str]) -> str:
    return "".join(char + " " * (tag in "ES") for char, tag in zip(text, tags, strict=True)).strip() + "\n"


def _in_columns(text: str, tags: list[str]) -> str:
    return "".join(f"{char}\t{tag}\n" for char, tag in zip(text, tags, strict=True)) + "\n"


EXERCISES = [Exercise("ws", _word_tags, _spaced), Exercise("ner", _entity_tags, _in_columns)]


def load_bakeoffs() -> list[int]:
    """Admit the demo's runs for the workers to score, and return their ids."""
    folder = settings.DATA_DIR / "demo"
    today = timezone.now().replace(hour=12, minute=0, second=0, microsecond=0)
    if Bakeoff.objects.filter(slug=RUNNING, organizers__isnull=False).exists():
        # Another load would undo what the demo's organizer has changed. Only its dates move, once they run out.
        Bakeoff.objects.filter(slug=RUNNING, deadline__lt=timezone.now()).update(**_dates(today + TIME_LEFT))
        return []
    if not (folder / f"{RUNNING}.toml").exists():
        _write_data(folder)
    manifests = {
        FINISHED: _manifest(
            FINISHED,
            "Demo: a finished bakeoff",
            f"Five small systems segment words and find names. The post round is open. {GENERATED}",
            datetime(2026, 5, 18, 12, tzinfo=UTC),
        ),
        RUNNING: _manifest(
            RUNNING,
            "Demo: a running bakeoff",
            f"Enter a corpus, download a sample run and upload it: a practice run is scored at once. {GENERATED}",
            today + TIME_LEFT,
        ),
    }
    run_ids = []
    for slug, manifest in manifests.items():
        write_durably(folder / f"{slug}.toml", manifest.encode())
        run_ids += loading.load(folder / f"{slug}.toml").run_ids
    return run_ids


def create_accounts() -> dict[str, str]:
    """A participant who is entered already, and an organizer. Returns each one's password."""
    passwords = {
        f"{role}@example.org": stored_secret(settings.DATA_DIR / "demo" / f"{role}-password", 9)
        for role in ("participant", "organizer")
    }
    participant, organizer = (bootstrap.ensure_account(*sign_in) for sign_in in passwords.items())
    organizer.user_permissions.add(organizers.creation_permission())
    for bakeoff in Bakeoff.objects.filter(slug__in=[FINISHED, RUNNING]):
        bakeoff.organizers.add(organizer)
        if not participant.memberships.filter(bakeoff=bakeoff).exists():
            team = registration.create_team(bakeoff, participant, "Demo team", timezone.now())
            for entered in bakeoff.corpora.all():
                registration.ensure_entry(team, entered, "closed")
    return passwords


def _write_data(folder: Path) -> None:
    training, extra = corpus.generate(1, 400), corpus.generate(2, 1000)
    tests = {FINISHED: corpus.generate(3, 400), RUNNING: corpus.generate(4, 400)}
    files = {f"{name}.xml": corpus.as_xml(sentences) for name, sentences in tests.items()}
    for exercise in EXERCISES:
        for name, sentences in (("training", training), ("development", corpus.generate(5, 200))):
            files[f"{exercise.task}-{name}.txt"] = "".join(
                exercise.write(*e) for e in exercise.examples(sentences)
            )
        for number, (*_, learn, uses_extra) in enumerate(SYSTEMS):
            tagger = learn(exercise.examples(training + extra if uses_extra else training))
            for slug, sentences in tests.items():
                texts = map(corpus.plain, sentences)
                files[f"{slug}-{exercise.task}-{number}.txt"] = "".join(
                    exercise.write(t, tagger(t)) for t in texts
                )
    for name, text in files.items():
        write_durably(folder / name, text.encode())


def _dates(deadline: datetime) -> dict[str, datetime]:
    days = zip(schedule.REQUIRED, (-60, -45, -21, 0, 2, 5), strict=True)
    return {name: deadline + timedelta(days=offset) for name, offset in days}


def _manifest(slug: str, title: str, description: str, deadline: datetime) -> str:
    def table(header: str, **keys: str) -> str:
        return "\n".join(
            [header, *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()), ""]
        )

    dates = (f"{name} = {at:%Y-%m-%dT%H:%M:%SZ}" for name, at in _dates(deadline).items())
    tables = [
        table("", slug=slug, title=title, description=description, rules=RULES),
        "\n".join(["[schedule]", *dates, ""]),
    ]
    for task in (exercise.task for exercise in EXERCISES):
        tables.append(
            table(
                "[[corpus]]",
                task=task,
                slug="news",
                title="Generated Chinese news",
                language="zh-Hans",
                encoding="gb18030",
                training=f"{task}-training.txt",
                development=f"{task}-development.txt",
                truth=f"{slug}.xml",
            )
        )
        for number, (team, track, label, _, uses_extra) in enumerate(SYSTEMS):
            declaration = "Also trained on 1,000 more generated sentences." if uses_extra else ""
            place = {"task": task, "corpus": "news", "track": track, "id": label}
            tables.append(
                table(
                    "[[run]]", team=team, **place, file=f"{slug}-{task}-{number}.txt", declaration=declaration
                )
            )
    return "\n".join(tables).lstrip()
