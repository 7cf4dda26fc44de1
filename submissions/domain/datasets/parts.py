"""A test set's live share and its rest. Each is stored as an edition, so tables need no second case."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from scoring import File, Refusal, Scorer
from scoring.refusal import naming
from scoring.stats import shares
from scoring.stats.shares import Share
from submissions.domain.datasets import scorers
from submissions.domain.datasets.sources import Sources
from submissions.models import (
    Bakeoff,
    Board,
    BoardCorpus,
    Corpus,
    Edition,
    Part,
    Reference,
    Role,
    Round,
    Run,
    Score,
    Split,
)
from submissions.models.runs.run import RunQuerySet, in_round_with
from submissions.models.stored_file import digest, store

# A seed is drawn again if its share is off by this much of the smaller side. Only few units ever are.
BAD_MISS = 0.15
FEW_UNITS = 2000

About = dict[str, Any]  # As `Edition.share` has it.


@dataclass(frozen=True)
class Choice:
    """Which units of a test set are live."""

    about: About
    rows: bytes = b""  # As `Scorer.choice` gives them. Without them, the seed alone decides.


def scored_under(whole: Edition, round: Round) -> list[Edition]:
    """The editions under which a run of that round gets a score."""
    return ensure(whole) if round.live_share else [whole]


def runs_on_parts(bakeoff: Bakeoff) -> RunQuerySet:
    """Once there is one, the units stay on their sides: others would have been shown and hidden alike."""
    return Run.objects.filter(in_round_with(live_share__isnull=False), entry__corpus__bakeoff=bakeoff)


def choice_in_force(corpus: Corpus) -> Choice | None:
    live = corpus.editions.filter(whole__is_current=True, part=Part.LIVE).first()
    return Choice(live.share, live.files.get(role=Role.CHOICE).read().data) if live else None


def discard(bakeoff: Bakeoff) -> bool:
    """Returns whether there were any parts."""
    deleted, _ = Edition.objects.filter(corpus__bakeoff=bakeoff).exclude(whole=None).delete()
    return bool(deleted)


def renew(bakeoff: Bakeoff) -> None:
    """Bring the parts of all current data into line with the rounds and the boards."""
    bakeoff = Bakeoff.objects.get(pk=bakeoff.pk)
    for board in bakeoff.boards.filter(parallel=True):
        _require_one_share(bakeoff, board)
    for corpus in bakeoff.corpora.all():
        wanted = _wanted_share(corpus)
        unfit = [part for part in corpus.editions.exclude(whole=None) if not _serves(part.share, wanted)]
        if unfit and not runs_on_parts(bakeoff).filter(entry__corpus=corpus).exists():
            corpus.editions.exclude(whole=None).delete()
    for whole in _current_test_sets(bakeoff):
        ensure(whole)


def ensure(whole: Edition, earlier: Choice | None = None) -> list[Edition]:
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
    if not whole.trial.get("has_intervals", True):
        raise Refusal(f"{corpus} can have no live share, since its scorer gave no interval in its trial.")
    with transaction.atomic():
        earlier = choice_in_force(corpus) or earlier
        if earlier is None and _needs_other_seed(corpus.bakeoff, whole, wanted):
            _draw_seed(corpus.bakeoff, whole, wanted)
        return _make(whole, earlier or Choice(wanted), corpus.bakeoff.live_seed)


def _current_test_sets(bakeoff: Bakeoff) -> QuerySet[Edition]:
    return Edition.objects.filter(corpus__bakeoff=bakeoff, split=Split.TEST, is_current=True).order_by("pk")


def _fraction(bakeoff: Bakeoff, corpus: Corpus) -> float | None:
    """A corpus's rounds all have the same share, if any."""
    return next(
        (round.live_share for round in bakeoff.rounds if round.live_share and round.covers(corpus)), None
    )


def _wanted_share(corpus: Corpus) -> About | None:
    fraction = _fraction(corpus.bakeoff, corpus)
    if fraction is None:
        return None
    is_parallel = BoardCorpus.objects.filter(corpus=corpus, board__parallel=True).exists()
    return {"fraction": fraction, "by_position": is_parallel}


def _serves(about: About, wanted: About | None) -> bool:
    """A choice by position is as good as any for a corpus that is not parallel."""
    return wanted is not None and about in (wanted, wanted | {"by_position": True})


def _require_one_share(bakeoff: Bakeoff, board: Board) -> None:
    by_fraction = {_fraction(bakeoff, part.corpus): part.corpus for part in board.parts.all()}
    if len(by_fraction) > 1:
        first, second, *_ = (f"{corpus} has {fraction or 'none'}" for fraction, corpus in by_fraction.items())
        raise Refusal(
            f"The corpora of the board “{board}” are parallel, so they need the same live share, or one's scores "
            f"would tell of the other's hidden units. {first}, and {second}."
        )


def _needs_other_seed(bakeoff: Bakeoff, whole: Edition, about: About) -> bool:
    if bakeoff.is_seed_given or whole.units >= FEW_UNITS:
        return False
    rows = scorers.scorer(whole).named_rows()
    try:
        live = shares.chosen_rows(Share(**about, seed=bakeoff.live_seed, is_live=True), rows)
    except Refusal:  # One side is too small, and with another seed it may not be.
        return True
    fraction: float = about["fraction"]
    return abs(len(live) / len(rows.names) - fraction) > BAD_MISS * min(fraction, 1 - fraction)


def _draw_seed(bakeoff: Bakeoff, whole: Edition, about: About) -> None:
    """One that suits the other corpora too, whose units are then chosen afresh. Nothing changes once there are runs."""
    # A worker takes this lock to store a score, so no score is lost with a part.
    current = list(_current_test_sets(bakeoff).select_for_update(no_key=True, of=["self"]))
    others = {test: live.share for test in current if (live := test.find_part(Part.LIVE))}
    if runs_on_parts(bakeoff).exists() or any(test.is_outdated for test in others):
        return
    alike = [test for test in others if others[test] == about and test.units < FEW_UNITS]
    test_sets = [scorers.scorer(test).named_rows() for test in [whole, *alike]]
    bakeoff.live_seed = shares.new_seed(about["fraction"], test_sets, about["by_position"])
    bakeoff.save(update_fields=["live_seed"])
    discard(bakeoff)
    for test, its_share in others.items():
        _make(test, Choice(its_share), bakeoff.live_seed)


def _make(whole: Edition, earlier: Choice, seed: str) -> list[Edition]:
    scorer = scorers.scorer(whole)
    with naming(str(whole.corpus)):
        rows = scorer.choice(Share(**earlier.about, seed=seed, is_live=True, earlier=earlier.rows))
        return [_save(whole, part, Choice(earlier.about, rows), seed, scorer) for part in Part]


def _save(whole: Edition, part: Part, choice: Choice, seed: str, of_whole: Scorer) -> Edition:
    scorer = of_whole.part(Share(**choice.about, seed=seed, is_live=part == Part.LIVE, earlier=choice.rows))
    file = File("choice", choice.rows)
    frozen = json.dumps([whole.fingerprint, part, choice.about, digest(file)], sort_keys=True)
    shared = ("language", "encoding", "options", "scorer_version", "answer_set", "is_rekeyed")
    defaults = {
        **{field: getattr(whole, field) for field in shared},
        "whole": whole,
        "part": part,
        "share": choice.about,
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
        edition.files.create(role=Role.CHOICE, **store(file))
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
