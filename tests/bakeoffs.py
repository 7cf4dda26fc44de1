"""A tiny bakeoff on disk, for the site's tests to load."""

import json
from datetime import UTC, datetime, timedelta

SENTENCES = 60
TRUTH = "我们 喜欢 春天 。\n" * SENTENCES
DEVELOPMENT = "河水 很 清 。\n" * 10
TRAINING = "我们\n喜欢\n河水\n"
START = datetime(2030, 1, 1, tzinfo=UTC)
DAYS = {
    "registration_opens": 0,
    "training_release": 10,
    "test_release": 20,
    "deadline": 30,
    "scores_release": 40,
    "results_public": 50,
}


def run_text(wrong=0):
    """A run with that many sentences wrong."""
    return "我们 喜欢 春 天 。\n" * wrong + "我们 喜欢 春天 。\n" * (SENTENCES - wrong)


def started_days_ago(days):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(days=days)


def _keys(values):
    return "".join(f"{key} = {_toml(value)}\n" for key, value in values.items() if value is not None)


def _toml(value):
    return value.isoformat() if isinstance(value, datetime) else json.dumps(value, ensure_ascii=False)


def write_manifest(
    folder, *, slug="spring", start=START, truth=TRUTH, corpus=None, schedule=None, runs=(), more=""
):
    """Each run is a dict of its keys, with `text` for the content of its file. `more` is TOML to add."""
    folder.mkdir(exist_ok=True)
    for name, text in {"truth.txt": truth, "development.txt": DEVELOPMENT, "training.txt": TRAINING}.items():
        (folder / name).write_text(text)
    dates = {name: start + timedelta(days=days) for name, days in DAYS.items()}
    files = {role: f"{role}.txt" for role in ("truth", "training", "development")}
    about = {"task": "ws", "slug": "news", "title": "News", "language": "zh-Hans", "encoding": "gb18030"}
    toml = _keys({"slug": slug, "title": "Spring bakeoff"}) + more
    toml += "\n[schedule]\n" + _keys(dates | (schedule or {}))
    toml += "\n[[corpus]]\n" + _keys(about | files | (corpus or {}))
    for number, run in enumerate(runs):
        (folder / f"run{number}.txt").write_text(run["text"])
        place = {"task": "ws", "corpus": "news", "track": "closed", "file": f"run{number}.txt"}
        toml += "\n[[run]]\n" + _keys(place | run | {"text": None})
    (folder / "bakeoff.toml").write_text(toml)
    return folder / "bakeoff.toml"
