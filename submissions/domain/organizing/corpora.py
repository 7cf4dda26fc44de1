"""Adding, describing and removing a corpus. Its data comes by a proposal, in `corrections`."""

from typing import Any

from django.db import transaction

from scoring import File, Refusal
from scoring.refusal import quote
from submissions.domain.datasets import extra_files, hidden_truth
from submissions.domain.organizing import configuration, tracks
from submissions.domain.rules import audit_log, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, ExtraFile, GuidelinesFile, Role, Round, Run, Split
from submissions.models.stored_file import digest, store


@transaction.atomic
def add(organizer: Viewer, task: str, slug: str, document: File | None, **about: Any) -> Corpus:
    about.setdefault("withhold_development", is_withheld_at_first(organizer.bakeoff))
    _refuse_leaks(organizer, f"{task}/{slug}", document, about)
    corpus, is_new = organizer.bakeoff.corpora.get_or_create(task=task, slug=slug, defaults=about)
    if not is_new:
        raise Refusal(f"The bakeoff has a corpus {corpus} already. Choose another short name.")
    audit_log.record(organizer, f"Added the corpus {corpus}.")
    if document:
        set_guidelines_file(organizer, corpus, document)
    return corpus


def is_withheld_at_first(bakeoff: Bakeoff) -> bool:
    """Whether a new corpus's development truth is withheld, unless its organizer says otherwise."""
    return shapes.withholds_development(bakeoff.rounds, Corpus(bakeoff=bakeoff))


def describe(
    organizer: Viewer, corpus: Corpus, document: File | None, drop_document: bool, **about: Any
) -> None:
    _refuse_leaks(organizer, str(corpus), document, about, drop_document)
    store_description(organizer, corpus, document, drop_document, **about)


@transaction.atomic
def store_description(
    organizer: Viewer, corpus: Corpus, document: File | None, drop_document: bool, **about: Any
) -> None:
    """For a load, which guards the hidden truths against all its changes together."""
    if about.get("withhold_development") and not corpus.withhold_development:
        require_may_withhold(corpus)
    if about.get("special_tracks", corpus.special_tracks) != corpus.special_tracks:
        tracks.require_kept(
            organizer.bakeoff, organizer.bakeoff.tracks, {str(corpus): about["special_tracks"]}
        )
    configuration.change(organizer, corpus, f"the corpus {corpus}", about)
    if document:
        set_guidelines_file(organizer, corpus, document)
    elif drop_document:
        deleted, _ = GuidelinesFile.objects.filter(corpus=corpus).delete()
        if deleted:
            audit_log.record(organizer, f"Removed the guidelines file of {corpus}.")


@transaction.atomic
def choose_columns(organizer: Viewer, corpus: Corpus, columns: list[str]) -> None:
    """No score changes with them, so they need no correction."""
    require_columns(corpus, columns)
    configuration.change(organizer, corpus, f"the corpus {corpus}", {"columns": columns})


def require_columns(corpus: Corpus, columns: list[str]) -> None:
    """A column that was chosen earlier may stay, though a correction has taken its metric away."""
    editions = corpus.editions.filter(is_current=True)
    known = list(dict.fromkeys(metric.key for edition in editions for metric in edition.metrics))
    stored = Corpus.objects.values_list("columns", flat=True).get(pk=corpus.pk)
    if unknown := [key for key in columns if key not in known and key not in stored]:
        raise Refusal(
            f"{corpus} has no metric {quote(unknown[0])}. Its metrics are: {', '.join(known[:40])}."
        )


def require_may_withhold(corpus: Corpus) -> None:
    """Withholding the development truth makes the tables on that data public."""
    if not corpus.bakeoff.is_published:
        return
    if Run.objects.on(Split.DEVELOPMENT).filter(entry__corpus=corpus).exists():
        raise Refusal(
            f"Teams have sent runs on the development data of {corpus} in private. Withholding that truth now "
            "would publish their scores."
        )
    if corpus.fetches.filter(key__startswith=Split.DEVELOPMENT, key__contains=Role.TRUTH).exists():
        raise Refusal(f"A team has downloaded the development truth of {corpus}, so it cannot be withheld.")


def set_guidelines_file(organizer: Viewer, corpus: Corpus, document: File) -> None:
    if not GuidelinesFile.objects.filter(corpus=corpus, sha256=digest(document)).exists():
        stored, _ = GuidelinesFile.objects.update_or_create(corpus=corpus, defaults=dict(store(document)))
        audit_log.record(organizer, f"Set the guidelines file of {corpus} to {stored}.")


def add_extra_files(organizer: Viewer, corpus: Corpus, files: list[File]) -> None:
    """Each replaces the one of its name."""
    named = extra_files.by_name(files)
    with hidden_truth.trying(organizer.bakeoff) as holdings:
        holdings.set_extra_files(str(corpus), list(named.values()))
    for file in named.values():
        hidden_truth.refuse_former_truth(organizer.bakeoff, file, "teams get extra files")
    with transaction.atomic():
        for file in named.values():
            _store_extra_file(organizer, corpus, file)
        extra_files.require_few(corpus.extra_files.count())


@transaction.atomic
def set_extra_files(organizer: Viewer, corpus: Corpus, files: list[File]) -> None:
    """For a load, which guards the hidden truths against all its changes together."""
    named = extra_files.by_name(files)
    for unlisted in corpus.extra_files.exclude(file_name__in=named):
        remove_extra_file(organizer, unlisted)
    for file in named.values():
        _store_extra_file(organizer, corpus, file)


@transaction.atomic
def remove_extra_file(organizer: Viewer, file: ExtraFile) -> None:
    audit_log.record(organizer, f"Removed the extra file {file} of {file.corpus}.")
    file.delete()


def _store_extra_file(organizer: Viewer, corpus: Corpus, file: File) -> None:
    if corpus.extra_files.filter(file_name=file.name, sha256=digest(file)).exists():
        return
    corpus.extra_files.filter(file_name__iexact=file.name).delete()
    stored = corpus.extra_files.create(**store(file))
    audit_log.record(organizer, f"Set the extra file {stored} of {corpus}.")


@transaction.atomic
def remove(organizer: Viewer, corpus: Corpus) -> None:
    runs = Run.objects.filter(entry__corpus=corpus)
    if organizer.bakeoff.is_published and (runs.exists() or corpus.entries.filter(has_left=False).exists()):
        raise Refusal("Teams have entered this corpus, so it cannot be removed.")
    if board := organizer.bakeoff.boards.filter(parts__corpus=corpus).first():
        raise Refusal(f"The corpus is on the board “{board}”. Take it off that, or delete the board, first.")
    _take_out_of_rounds(organizer, corpus)
    runs.delete()
    audit_log.record(organizer, f"Removed the corpus {corpus}.")
    corpus.delete()


def _take_out_of_rounds(organizer: Viewer, corpus: Corpus) -> None:
    for round in Round.objects.filter(bakeoff=organizer.bakeoff).select_for_update():
        others = [name for name in round.corpora if name != str(corpus)]
        if round.corpora and not others:  # A round that names no corpus has them all.
            raise Refusal(
                f"The {round.name} round has only this corpus. Give it another, or remove the round, first."
            )
        configuration.change(organizer, round, f"the round {round}", {"corpora": others})


def _refuse_leaks(
    organizer: Viewer, corpus: str, document: File | None, about: dict[str, Any], drop_document: bool = False
) -> None:
    with hidden_truth.trying(organizer.bakeoff) as holdings:
        holdings.describe(corpus, about)
        if document or drop_document:
            holdings.set_guidelines_file(corpus, document)
    if document:
        hidden_truth.refuse_former_truth(organizer.bakeoff, document, "guidelines are public")
