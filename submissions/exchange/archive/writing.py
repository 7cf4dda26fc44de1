"""A whole bakeoff as files that outlive its server. It holds the truth, and no password or token."""

import re
from pathlib import PurePosixPath
from typing import Any

import tomli_w

from scoring import Refusal
from submissions.domain.background.jobs import Progress
from submissions.domain.corrections import proposals
from submissions.domain.datasets import released_ids
from submissions.domain.datasets.programs import truth_names
from submissions.domain.results import overview
from submissions.domain.results.boards import tables as board_tables
from submissions.domain.rules import schedule, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import manifest, standings_csv
from submissions.exchange.archive import records, run_records
from submissions.exchange.boards import merging as boards
from submissions.exchange.manifest_types import UNLIMITED
from submissions.exchange.merge import values
from submissions.exchange.questions import archiving as answers
from submissions.exchange.questions import merging as questions
from submissions.exchange.rounds import section as round_sections
from submissions.exchange.zips import Files
from submissions.models import (
    Bakeoff,
    Corpus,
    Edition,
    GuidelinesFile,
    Role,
    Score,
    Split,
    StoredFile,
    Team,
)
from submissions.models.datasets.edition import IN_FORCE

# The keys of a corpus that take a list of files.
LISTED_KEYS = ("truth", "development")

# The stored files that go into the zip, by their paths in it. Describing the bakeoff fills it.
ToPack = dict[str, StoredFile]


def files(viewer: Viewer, site: str, progress: Progress) -> Files:
    corpora = [corpus for corpus in viewer.corpora if corpus.edition(Split.TEST)]
    if not corpora:
        raise Refusal("The bakeoff has no corpus with data yet.")
    to_pack: ToPack = {}
    progress.begin("Describing the bakeoff")
    yield manifest.NAME, tomli_w.dumps(_manifest(viewer, corpora, to_pack), multiline_strings=True).encode()
    archive = _describe(viewer, corpora, to_pack)
    yield records.NAME, archive.model_dump_json(indent=1).encode()
    yield from answers.files(viewer.bakeoff, archive.answers)
    for table in overview.official_tables(viewer):
        path = f"standings/{table.corpus.task}-{table.corpus.slug}-{table.track}{table.round_suffix}.csv"
        yield path, standings_csv.write(table, table.rows)
    for board_table in board_tables.official(viewer):
        yield (
            f"standings/{board_table.name}.csv",
            standings_csv.write_board(board_table, board_table.content.rows),
        )
    progress.expect(len(to_pack) + 1)
    for path, file in to_pack.items():
        progress.begin(f"Packing {path}")
        yield path, file.read().data


def _manifest(viewer: Viewer, corpora: list[Corpus], to_pack: ToPack) -> dict[str, Any]:
    bakeoff = viewer.bakeoff
    dates = {name: getattr(bakeoff, name) for name in schedule.MILESTONES}
    if not bakeoff.anonymous:
        del dates["anonymous_until"]
    return {
        "slug": bakeoff.slug,
        **values.fields_of(bakeoff, values.SETTINGS),
        "schedule": _without_blanks(dates),
        "live_seed": bakeoff.live_seed,
        "round": round_sections.as_sections([shapes.keys_of(round) for round in bakeoff.round_rows.all()]),
        "quota": _special_quotas(bakeoff, corpora),
        "page": list(bakeoff.pages.values("slug", "title", "body")),
        "corpus": [_corpus(corpus, to_pack) for corpus in corpora],
        "board": boards.as_sections(viewer),
        "question": questions.as_sections(bakeoff),
    }


def _without_blanks(keys: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keys.items() if value not in (None, "")}


def _limits(daily: int | None = None, total: int | None = None) -> dict[str, int | str]:
    limits = {"daily": daily, "total": total}
    return {span: UNLIMITED if limit is None else limit for span, limit in limits.items()}


def _special_quotas(bakeoff: Bakeoff, corpora: list[Corpus]) -> list[dict[str, Any]]:
    slugs = {corpus.slug for corpus in corpora}
    sections = []
    for quota in bakeoff.special_quotas.select_related("corpus"):
        section: dict[str, Any] = {}
        if quota.corpus:
            if quota.corpus.slug not in slugs:
                continue
            section = {"task": quota.corpus.task, "corpus": quota.corpus.slug}
        section |= {"round": quota.round, "track": quota.track} | _limits(quota.daily, quota.total)
        sections.append(_without_blanks(section))
    return sections


def _corpus(corpus: Corpus, to_pack: ToPack) -> dict[str, Any]:
    folder = f"data/{corpus.task}/{corpus.slug}"
    test_edition = corpus.edition(Split.TEST)
    section = values.fields_of(corpus, ["task", "slug", *values.ABOUT_CORPUS])
    section |= values.about_scorer(corpus)
    section |= {name: getattr(test_edition, name) for name in ("language", "encoding", "options")}
    for slot, slot_files in proposals.files_in_force(corpus).items():
        key = manifest.SLOT_KEYS[slot]
        paths = []
        for number, file in enumerate(slot_files, 1):
            stem = key if number == 1 else f"{key}-{number}"
            path = f"{folder}/{stem}{_suffix(file)}"
            if corpus.task_class.takes_scorer and slot[1] in (Role.TRUTH, Role.TRIAL):
                # A scoring program finds these by their names.
                path = f"{folder}/{key}/{truth_names.ROOT}{truth_names.in_ref(file.file_name)}"
            to_pack[path] = file
            paths.append(path)
        if key in LISTED_KEYS:
            section[key] = paths
        elif paths:
            section[key] = paths[0]
    if guidelines := GuidelinesFile.objects.filter(corpus=corpus).first():
        path = f"{folder}/guidelines{_suffix(guidelines)}"
        to_pack[path] = guidelines
        section["guidelines_file"] = path
    extra_files = {f"{folder}/files/{file.file_name}": file for file in corpus.extra_files.all()}
    to_pack |= extra_files
    section |= {"files": list(extra_files) or None, "tracks": corpus.special_tracks or None}
    return _without_blanks(section)


def _suffix(file: StoredFile) -> str:
    suffix = PurePosixPath(file.file_name).suffix
    return suffix if re.fullmatch(r"\.\w{1,10}", suffix, re.ASCII) else ""


def _describe(viewer: Viewer, corpora: list[Corpus], to_pack: ToPack) -> records.Archive:
    bakeoff = viewer.bakeoff
    in_force = Edition.objects.filter(IN_FORCE, corpus__in=corpora).order_by("corpus", "split", "part")
    editions = {records.edition_key(edition): edition for edition in in_force}
    runs_by_entry = run_records.by_entry(bakeoff, to_pack)
    teams = bakeoff.teams.prefetch_related("entries__corpus", "agreements__corpus", "memberships__user")
    return records.Archive.model_validate(
        {
            "format": records.FORMAT,
            "written_at": viewer.now,
            "is_published": bakeoff.is_published,
            "zones": bakeoff.zones,
            "round_zones": {round.slug: round.zones for round in bakeoff.rounds},
            "is_seed_given": bakeoff.is_seed_given,
            "live_shares": {
                str(live.corpus): _live_share(live, to_pack) for live in editions.values() if live.is_live
            },
            "signatures": {key: edition.signature for key, edition in editions.items()},
            "references": {key: _reference_scores(edition) for key, edition in editions.items()},
            "editions": {key: _edition(whole, to_pack) for key, whole in editions.items() if not whole.part},
            "teams": [_team(team, runs_by_entry) for team in teams.order_by("pk")],
            "answers": answers.describe(bakeoff),
            "announcements": [
                {"fields": announcement, "corrects": announcement.corrects and str(announcement.corrects)}
                for announcement in bakeoff.announcements.order_by("pk")
            ],
            "inquiries": [
                {"fields": inquiry, "team": inquiry.team and inquiry.team.number}
                for inquiry in bakeoff.inquiries.select_related("team").order_by("pk")
            ],
            "log": list(bakeoff.log.order_by("pk")),
            "loaded_values": bakeoff.loaded_values,
        }
    )


def _live_share(live: Edition, to_pack: ToPack) -> dict[str, Any]:
    path = f"data/{live.corpus}/live-units.bin"
    to_pack[path] = live.files.get(role=Role.CHOICE)
    return {**live.share, "choice": path}


def _edition(edition: Edition, to_pack: ToPack) -> dict[str, Any]:
    record: dict[str, Any] = {"options": edition.options, "input": None, "keys": None, "pins": edition.pins}
    if released_ids.earlier_release(edition.corpus, Split(edition.split)):
        for role in (Role.INPUT, Role.KEYS):
            if file := edition.file(role):
                path = f"released/{edition.corpus}/{edition.split}-{role}{_suffix(file)}"
                to_pack[path] = file
                record[role.value] = path
    return record


def _reference_scores(edition: Edition) -> dict[str, Score]:
    return {score.reference: score for score in edition.scores.filter(run=None).defer(*Score.ARRAYS)}


def _team(team: Team, runs_by_entry: dict[int, list[dict[str, Any]]]) -> dict[str, Any]:
    return {
        "fields": team,
        "country": team.country.code or "",
        "members": [membership.user.email for membership in team.memberships.all()],
        "agreements": {str(agreement.corpus): agreement for agreement in team.agreements.all()},
        "entries": [
            {"corpus": str(entry.corpus), "fields": entry, "runs": runs_by_entry[entry.pk]}
            for entry in team.entries.all()
        ],
    }
