"""A test set's live share and its rest. Each is stored as an edition, so tables need no second case."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from django.db import transaction

from scoring import File, Scorer
from scoring.refusal import naming
from scoring.stats.shares import Share
from submissions.domain.datasets import scorers
from submissions.domain.datasets.sources import Sources
from submissions.models import (
    Bakeoff,
    BoardCorpus,
    Corpus,
    Edition,
    Part,
    Reference,
    Role,
    Round,
    Score,
    Split,
)
from submissions.models.stored_file import digest, store


def scored_under(whole: Edition, round: Round) -> list[Edition]:
    """The editions under which a run of that round gets a score."""
    return ensure(whole) if round.live_share else [whole]


def renew(bakeoff: Bakeoff) -> None:
    """Bring the parts of all current data into line with the rounds and the boards."""
    for corpus in Bakeoff.objects.get(pk=bakeoff.pk).corpora.all():
        wanted = _wanted_share(corpus)
        for part in corpus.editions.exclude(whole=None):
            if not _is_of(part, wanted):
                part.delete()
        if whole := corpus.editions.filter(split=Split.TEST, is_current=True).first():
            ensure(whole)


def ensure(whole: Edition, earlier: bytes = b"") -> list[Edition]:
    """The live part and the final one, or neither if no round needs them. Too small a test set is refused.

    Units stay on the side on which the current data has them, or on that of an `earlier` choice.
    """
    parts = list(whole.parts.order_by("pk"))
    if parts or whole.split != Split.TEST or whole.is_outdated:
        return parts
    corpus = Corpus.objects.get(pk=whole.corpus_id)  # The caller's may have rounds that have changed since.
    wanted = _wanted_share(corpus)
    if wanted is None:
        return []
    if in_force := corpus.editions.filter(whole__is_current=True, part=Part.LIVE).first():
        wanted = in_force.share
        earlier = in_force.files.get(role=Role.CHOICE).read().data
    scorer = scorers.scorer(whole)
    live = Share(**wanted, seed=corpus.bakeoff.live_seed, is_live=True, earlier=earlier)
    with naming(str(corpus)), transaction.atomic():
        choice = File("choice", scorer.choice(live))
        return [_save(whole, part, wanted, choice, scorer) for part in Part]


def _wanted_share(corpus: Corpus) -> dict[str, Any] | None:
    """A corpus's rounds all have the same share, if any."""
    shares = [
        round.live_share for round in corpus.bakeoff.rounds if round.live_share and round.covers(corpus)
    ]
    if not shares:
        return None
    is_parallel = BoardCorpus.objects.filter(corpus=corpus, board__parallel=True).exists()
    return {"fraction": shares[0], "by_position": is_parallel}


def _is_of(part: Edition, wanted: dict[str, Any] | None) -> bool:
    """Once runs are scored on it, a part stays: other units would have been shown and hidden alike."""
    has_runs = Score.objects.filter(edition__corpus=part.corpus_id, run__isnull=False).exclude(
        edition__whole=None
    )
    return bool(part.share == wanted) or has_runs.exists()


def _save(whole: Edition, part: Part, about_share: dict[str, Any], choice: File, of_whole: Scorer) -> Edition:
    seed = whole.corpus.bakeoff.live_seed
    scorer = of_whole.part(Share(**about_share, seed=seed, is_live=part == Part.LIVE, earlier=choice.data))
    frozen = json.dumps([whole.fingerprint, part, about_share, digest(choice)], sort_keys=True)
    shared = ("language", "encoding", "options", "scorer_version", "answer_set", "is_rekeyed")
    defaults = {
        **{field: getattr(whole, field) for field in shared},
        "whole": whole,
        "part": part,
        "share": about_share,
        "signature": scorer.signature,
        "columns": [asdict(metric) for metric in scorer.metrics],
        "unit": scorer.unit,
        "units": scorer.units,
        "effective_units": scorer.effective_units,
    }
    edition, is_new = whole.corpus.editions.get_or_create(
        split=whole.split, fingerprint=hashlib.sha256(frozen.encode()).hexdigest(), defaults=defaults
    )
    if is_new:
        edition.files.create(role=Role.CHOICE, **store(choice))
        for reference, run in _reference_runs(whole, part, of_whole).items():
            [result] = scorer.score([run])
            edition.scores.create(reference=reference, **Score.fields_of(result))
    return edition


def _reference_runs(whole: Edition, part: Part, scorer: Scorer) -> dict[Reference, File]:
    """The topline has learnt from the hidden units too, so the live table has none."""
    references = set(whole.scores.filter(run=None).values_list("reference", flat=True))
    runs = {}
    if Reference.BASELINE in references:
        runs[Reference.BASELINE] = whole.files.get(role=Role.SAMPLE).read()
    if Reference.TOPLINE in references and part == Part.FINAL:
        truth = Sources.of(whole).texts()[Role.TRUTH][0]
        runs[Reference.TOPLINE] = File("topline", scorer.checker.baseline(truth).encode())
    return runs
