"""A whole bakeoff as files that outlive its server. It holds the truth, and no password or token."""

import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

import tomli_w

from scoring import Refusal
from submissions.domain.background.jobs import Progress
from submissions.domain.corrections import proposals
from submissions.domain.datasets.sources import SLOTS
from submissions.domain.results import overview
from submissions.domain.rules import participation, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import loading, manifest, standings_csv
from submissions.exchange.archive import records
from submissions.exchange.zips import Files
from submissions.models import (
    Corpus,
    ExtraRow,
    ExtraScore,
    GuidelinesFile,
    Run,
    Score,
    Split,
    StoredFile,
    Team,
)

SLOT_KEYS = dict(
    zip(SLOTS, ["truth", "input", "documents", "training", "development", "development_input"], strict=True)
)
LISTED_KEYS = ("truth", "development")


def files(viewer: Viewer, site: str, progress: Progress) -> Files:
    corpora = [corpus for corpus in viewer.corpora if corpus.edition(Split.TEST)]
    if not corpora:
        raise Refusal("The bakeoff has no corpus with data yet.")
    stored: dict[str, StoredFile] = {}
    progress.begin("Describing the bakeoff")
    yield manifest.NAME, tomli_w.dumps(_manifest(viewer, corpora, stored), multiline_strings=True).encode()
    yield records.NAME, _describe(viewer, corpora, stored).model_dump_json(indent=1).encode()
    for table in overview.official_tables(viewer):
        yield (
            f"standings/{table.corpus.task}-{table.corpus.slug}-{table.track}.csv",
            standings_csv.write(table, table.rows),
        )
    progress.expect(len(stored) + 1)
    for path, file in stored.items():
        progress.begin(f"Packing {path}")
        yield path, file.read().data


def _manifest(viewer: Viewer, corpora: list[Corpus], stored: dict[str, StoredFile]) -> dict[str, Any]:
    bakeoff = viewer.bakeoff
    dates = {
        name: getattr(bakeoff, name)
        for name in schedule.MILESTONES
        if name != "anonymous_until" or bakeoff.anonymous
    }
    special = bakeoff.special_quotas.values(
        "round", "track", "daily", "total", "corpus__task", "corpus__slug"
    )
    listed = {None, *(corpus.slug for corpus in corpora)}
    return {
        "slug": bakeoff.slug,
        **{name: getattr(bakeoff, name) for name in sorted(loading.SETTINGS - {"quotas"})},
        "schedule": _given(dates),
        "quotas": {round: _given(limits) for round, limits in bakeoff.quotas.items()},
        "quota": [
            _given({"task": own.pop("corpus__task"), "corpus": own.pop("corpus__slug"), **own})  # type: ignore[misc]
            for own in special
            if own["corpus__slug"] in listed
        ],
        "page": list(bakeoff.pages.values("slug", "title", "body")),
        "corpus": [_corpus(corpus, stored) for corpus in corpora],
    }


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, "")}


def _corpus(corpus: Corpus, stored: dict[str, StoredFile]) -> dict[str, Any]:
    test, folder = corpus.edition(Split.TEST), f"data/{corpus.task}/{corpus.slug}"
    section = {name: getattr(corpus, name) for name in ("task", "slug", *sorted(loading.ABOUT_CORPUS))}
    section |= {name: getattr(test, name) for name in ("language", "encoding", "options")}
    for slot, own in proposals.files_in_force(corpus).items():
        key = SLOT_KEYS[slot]
        paths = {f"{folder}/{key}{f'-{n}' * (n > 1)}{_suffix(file)}": file for n, file in enumerate(own, 1)}
        stored |= paths
        section[key] = list(paths) if key in LISTED_KEYS else next(iter(paths), None)
    for file in GuidelinesFile.objects.filter(corpus=corpus):
        section["guidelines_file"] = f"{folder}/guidelines{_suffix(file)}"
        stored[section["guidelines_file"]] = file
    return _given(section)


def _suffix(file: StoredFile) -> str:
    suffix = PurePosixPath(file.file_name).suffix
    return suffix if re.fullmatch(r"\.\w{1,10}", suffix, re.ASCII) else ""


def _describe(viewer: Viewer, corpora: list[Corpus], stored: dict[str, StoredFile]) -> records.Archive:
    bakeoff = viewer.bakeoff
    editions = {
        f"{corpus}/{split}": own for corpus in corpora for split in Split if (own := corpus.edition(split))
    }
    runs_of = _runs(viewer, stored)
    teams = bakeoff.teams.prefetch_related("entries__corpus", "agreements__corpus", "memberships__user")
    return records.Archive.model_validate(
        {
            "format": records.FORMAT,
            "written_at": viewer.now,
            "is_published": bakeoff.is_published,
            "zones": bakeoff.zones,
            "signatures": {place: edition.signature for place, edition in editions.items()},
            "references": {
                place: {
                    score.reference: score for score in edition.scores.filter(run=None).defer(*Score.ARRAYS)
                }
                for place, edition in editions.items()
            },
            "teams": [_team(team, runs_of) for team in teams],
            "announcements": [
                {"fields": own, "corrects": own.corrects and str(own.corrects)}
                for own in bakeoff.announcements.order_by("pk")
            ],
            "log": list(bakeoff.log.order_by("pk")),
        }
    )


def _team(team: Team, runs_of: dict[int, list[dict[str, Any]]]) -> dict[str, Any]:
    return {
        "fields": team,
        "country": team.country.code or "",
        "members": [own.user.email for own in team.memberships.all()],
        "agreements": {str(own.corpus): own for own in team.agreements.all()},
        "entries": [
            {"corpus": str(own.corpus), "fields": own, "runs": runs_of[own.pk]} for own in team.entries.all()
        ],
    }


def _runs(viewer: Viewer, stored: dict[str, StoredFile]) -> dict[int, list[dict[str, Any]]]:
    """By entry. Runs with the same bytes share a file."""
    runs, current = participation.runs_of(viewer.bakeoff), {"edition__is_current": True}
    scores = {own.run_id: own for own in Score.objects.filter(run__in=runs, **current).defer(*Score.ARRAYS)}
    extra_rows = {own.run_id: own for own in ExtraRow.objects.filter(run__in=runs)}
    extra_scores = {own.row.run_id: own for own in ExtraScore.objects.filter(row__run__in=runs, **current)}

    def describe(run: Run) -> dict[str, Any]:
        stored[path := f"runs/{run.sha256}"] = run
        related = {"score": scores, "extra_row": extra_rows, "extra_score": extra_scores}
        own = {
            "number": run.pk,
            "file": path,
            "fields": run,
            "has_failed": run.has_failed,
            "notes": list(run.notes.all()),
        }
        return own | {name: rows.get(run.pk) for name, rows in related.items()}  # type: ignore[attr-defined]

    by_entry = defaultdict(list)
    for run in runs.prefetch_related("notes").order_by("pk"):
        by_entry[run.entry_id].append(describe(run))
    return by_entry
