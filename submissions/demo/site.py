"""Writes the demo's corpora, runs and manifests, and loads them as any organizer's would be."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import tomli_w
from django.conf import settings
from django.utils import timezone

from bakeoff_site.disk import stored_secret, write_durably
from submissions.demo import corpus, multilingual, runs, texts
from submissions.domain.accounts import bootstrap
from submissions.domain.corrections import upgrading
from submissions.domain.organizing import organizers
from submissions.domain.rules import schedule
from submissions.domain.teams import registration
from submissions.exchange import loading
from submissions.models import Bakeoff, Team

FINISHED = "demo-finished"
RUNNING = "demo"
MULTILINGUAL = "demo-languages"
PAST_DEADLINE = datetime(2026, 5, 18, 12, tzinfo=UTC)
TIME_LEFT = timedelta(days=14)
BETWEEN_RUNS = timedelta(
    hours=10
)  # The running bakeoff's runs fill the week for which its round has been open.


def load_bakeoffs() -> list[int]:
    """Admit the demo's runs for the workers to score, and return their ids."""
    folder = settings.DATA_DIR / "demo"
    today = timezone.now().replace(hour=12, minute=0, second=0, microsecond=0)
    # Another load would conflict with what the demo's organizer has changed. Its dates move once they run out.
    handed_over = Bakeoff.objects.filter(organizers__isnull=False)
    handed_over.filter(slug=RUNNING, deadline__lt=timezone.now()).update(**_dates(today + TIME_LEFT))
    running = Bakeoff.objects.filter(slug=RUNNING).first()
    deadline = (
        running.deadline if running else today + TIME_LEFT
    )  # A load cannot move dates that have passed.
    if not (folder / f"{RUNNING}.toml").exists():
        _write(folder, _chinese_files())
    if not (folder / f"{MULTILINGUAL}.toml").exists():
        _write(folder, multilingual.files())
    run_ids = []
    for slug, manifest in _manifests(deadline).items():
        if not handed_over.filter(slug=slug).exists():
            _write(folder, {f"{slug}.toml": tomli_w.dumps({"slug": slug} | manifest)})
            upgrading.upgrade_outdated(print)  # Otherwise a new scorer would look like a correction.
            run_ids += loading.load(folder / f"{slug}.toml").run_ids
            _describe_teams(slug)
    return run_ids


def create_accounts() -> dict[str, str]:
    """A participant who is entered already, and an organizer. Returns each one's password."""
    passwords = {
        f"{role}@example.org": stored_secret(settings.DATA_DIR / "demo" / f"{role}-password", 9)
        for role in ("participant", "organizer")
    }
    participant, organizer = (
        bootstrap.ensure_account(email, password) for email, password in passwords.items()
    )
    organizer.user_permissions.add(organizers.creation_permission())
    for bakeoff in Bakeoff.objects.filter(slug__in=[FINISHED, RUNNING, MULTILINGUAL]):
        bakeoff.organizers.add(organizer)
        if not participant.memberships.filter(bakeoff=bakeoff).exists():
            team = registration.create_team(bakeoff, participant, "Demo team", timezone.now())
            for entered in bakeoff.corpora.all():
                registration.ensure_entry(team, entered, "closed")
    return passwords


def _describe_teams(slug: str) -> None:
    """A manifest has no key for what teams write of themselves."""
    for name, text in texts.TEAMS.items():
        Team.objects.filter(bakeoff__slug=slug, name=name).update(description=texts.markdown(text))


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        write_durably(folder / name, text.encode())


def _chinese_files() -> dict[str, str]:
    test_sets = {
        FINISHED: corpus.generate(seed=3, sentences=400),
        RUNNING: corpus.generate(seed=4, sentences=400),
    }
    return runs.files(test_sets)


def _dates(deadline: datetime) -> dict[str, datetime]:
    days = zip(schedule.REQUIRED, (-60, -45, -21, 0, 2, 5), strict=True)
    return {name: deadline + timedelta(days=offset) for name, offset in days}


def _manifests(running_deadline: datetime) -> dict[str, dict[str, object]]:
    """The keys of each bakeoff's manifest, by its slug."""
    return {
        FINISHED: {
            "title": "Demo: a finished bakeoff (示例：已完成)",
            "description": texts.markdown(texts.FINISHED, texts.GENERATED),
            "rules": texts.bullets(*texts.RULES, texts.OPEN_TRACK),
            "schedule": _dates(PAST_DEADLINE),
            **_chinese_sections(FINISHED),
        },
        RUNNING: {
            "title": "Demo: a running bakeoff (示例：正在接受提交)",
            "description": texts.markdown(texts.RUNNING, texts.GENERATED),
            "shape": "live",
            "rules": texts.bullets(*texts.RULES, texts.OPEN_TRACK),
            "schedule": _dates(running_deadline),
            **_chinese_sections(RUNNING, runs_from=_dates(running_deadline)["test_release"]),
        },
        MULTILINGUAL: {
            "title": "Demo: a multilingual bakeoff (示例：跨文字的情感分析)",
            "description": texts.markdown(texts.MULTILINGUAL),
            "rules": texts.bullets(*texts.RULES),
            "schedule": _dates(PAST_DEADLINE),
            **multilingual.sections(),
        },
    }


def _chinese_sections(slug: str, runs_from: datetime | None = None) -> dict[str, object]:
    """With `runs_from`, the teams try several times, and their runs are spread out from then on."""
    entrants = runs.numbered_entrants(with_early_tries=runs_from is not None)
    corpus_sections = []
    run_sections = []
    for task in runs.TASKS:
        corpus_sections.append(
            {
                "task": task.name,
                "slug": "news",
                "title": "Generated Chinese news (生成的中文消息)",
                "language": "zh-Hans",
                "encoding": "gb18030",
                "training": f"{task.name}-training.txt",
                "development": f"{task.name}-development.txt",
                "truth": f"{slug}.xml",
            }
        )
        for turn, (number, entrant) in enumerate(entrants, 1):
            receipt = {"received": runs_from + turn * BETWEEN_RUNS} if runs_from else {}
            declaration = texts.EXTRA_TEXT if entrant.uses_extra_text else ""
            run_sections.append(
                {
                    "team": entrant.team,
                    "task": task.name,
                    "corpus": "news",
                    "track": entrant.track,
                    "id": entrant.run_id,
                    "file": f"{slug}-{task.name}-{number}.txt",
                    "declaration": declaration,
                    **receipt,
                }
            )
    return {"corpus": corpus_sections, "run": run_sections}
