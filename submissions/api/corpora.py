"""Corpora, their licences and their files."""

from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Schema
from pydantic import BaseModel

from scoring import Refusal
from submissions import models
from submissions.api import access
from submissions.api.access import BAKEOFF, CORPUS, PUBLIC
from submissions.api.common import BINARY, Page, Paging, Prose, SingleLine, page
from submissions.api.errors import answers
from submissions.domain.datasets import answer_sets, downloads
from submissions.domain.rules import agreements
from submissions.domain.rules.visibility import Viewer
from submissions.models import Split
from submissions.web import files, lookup, pages

router = Router()
HERE = f"{BAKEOFF}/corpora/{CORPUS}"


class Settings(BaseModel):
    """What `bakeoff check` and `bakeoff score` need to agree with the site."""

    language: str
    encoding: str
    options: dict[str, Any]
    answers: list[str] | None  # The corpus's classes, tags or types. Null where answers are open.


class Download(BaseModel):
    key: str
    name: str
    title: str
    encoding: str  # Empty for an extra file, which is as the organizers gave it.
    size: int
    sha256: str


class Corpus(BaseModel):
    task: str
    slug: str
    title: str
    tracks: list[str]
    run_format: str
    guidelines: str
    data_link: str
    licence: str
    licence_version: str
    licence_accepted: bool
    earlier_use: str
    splits: dict[str, Settings]
    obstacle: str | None  # Why you get none of its files.
    files: list[Download]  # Those that you can fetch now.


class Acceptance(Schema):
    version: SingleLine


class EarlierUse(Schema):
    earlier_use: Prose


@router.get(f"{BAKEOFF}/corpora", response=answers(Page[Corpus]), **PUBLIC)
def list_corpora(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    viewer = lookup.viewer(request, slug)
    return page(viewer.corpora, paging, lambda corpus: _describe(viewer, corpus))


@router.get(HERE, response=answers(Corpus), **PUBLIC)
def get_corpus(request: HttpRequest, slug: str, task: str, corpus: str) -> Any:
    viewer = lookup.viewer(request, slug)
    return _describe(viewer, lookup.corpus(viewer, task, corpus))


@router.put(f"{HERE}/licence", response=answers(Corpus))
def accept_licence(request: HttpRequest, slug: str, task: str, corpus: str, body: Acceptance) -> Any:
    """For your team. Send the `licence_version` of the text that you have read."""
    viewer, _ = access.member(request, slug)
    agreements.accept_licence(viewer, _entered(viewer, task, corpus), body.version)
    return get_corpus(request, slug, task, corpus)


@router.put(f"{HERE}/earlier-use", response=answers(Corpus))
def declare_earlier_use(request: HttpRequest, slug: str, task: str, corpus: str, body: EarlierUse) -> Any:
    """Any text keeps your team out of this corpus's official table. No text takes the declaration back."""
    viewer, _ = access.member(request, slug)
    agreements.declare_earlier_use(viewer, _entered(viewer, task, corpus), body.earlier_use)
    return get_corpus(request, slug, task, corpus)


@router.get(f"{HERE}/files/{{slug:key}}", response=answers(None), openapi_extra=BINARY)
def download_file(request: HttpRequest, slug: str, task: str, corpus: str, key: str) -> Any:
    viewer = lookup.viewer(request, slug)
    return files.corpus_attachment(request, viewer, lookup.corpus(viewer, task, corpus), key)


@router.get(f"{HERE}/kit", response=answers(None), openapi_extra=BINARY)
def download_kit(request: HttpRequest, slug: str, task: str, corpus: str) -> Any:
    """A zip with the files that you can fetch now, and the commands to score and submit."""
    viewer = lookup.viewer(request, slug)
    return files.kit_attachment(request, viewer, lookup.corpus(viewer, task, corpus))


def _entered(member: Viewer, task: str, slug: str) -> models.Corpus:
    corpus = lookup.corpus(member, task, slug)
    if all(entry.corpus != corpus for entry in member.entries):
        raise Refusal("Enter the corpus first.")
    return corpus


def _describe(viewer: Viewer, corpus: models.Corpus) -> Corpus:
    agreement = viewer.agreements.get(corpus.pk)
    return Corpus(
        **pages.values(corpus, ["task", "slug", "title", "tracks", "guidelines", "data_link", "licence"]),
        run_format=corpus.task_class.run_format,
        licence_version=agreements.licence_digest(corpus),
        licence_accepted=viewer.has_accepted(corpus),
        earlier_use=agreement.earlier_use if agreement else "",
        splits=_settings_by_split(corpus),
        obstacle=None if viewer.is_organizer else viewer.why_no_data(corpus),
        files=[_describe_offer(offer) for offer in downloads.available(viewer, corpus)],
    )


def _settings_by_split(corpus: models.Corpus) -> dict[str, Settings]:
    settings: dict[str, Settings] = {}
    answer_set = answer_sets.of_corpus(corpus)
    for split in Split:
        if edition := corpus.edition(split):
            settings[split] = Settings(
                **pages.values(edition, ["language", "encoding", "options"]), answers=answer_set
            )
    return settings


def _describe_offer(offer: downloads.Offer) -> Download:
    return Download(
        key=offer.key,
        name=offer.file_name,
        title=str(offer),
        encoding=offer.encoding,
        size=offer.copy.size,
        sha256=offer.copy.sha256,
    )
