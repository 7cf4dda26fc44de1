"""Trying a scorer before it is used, and what its edition keeps of that."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from scoring import Refusal
from scoring.programs.sandbox import Unavailable
from scoring.programs.trial import Attempt, ScorerRefused, try_scorer
from scoring.refusal import naming
from submissions.domain.common import sandboxing
from submissions.domain.datasets.programs import packages
from submissions.domain.datasets.sources import Sources, Texts
from submissions.models import Corpus, Role, Split

LOG_CHARACTERS = 4000  # The end is kept, which has the traceback.


class Failed(Refusal):
    """The scorer must not be used. The message ends with its log, for those who have no page."""

    def __init__(self, refused: ScorerRefused) -> None:
        self.summary = str(refused)
        self.attempts = _kept(refused.attempts)
        logs = [attempt["log"] for attempt in self.attempts if attempt["problem"]]
        super().__init__("\n".join([self.summary, *logs[-1:]]).strip())


def tried(sources: Sources, texts: Texts) -> Sources:
    """The sources with what the trial finds, so that preparing them runs nothing."""
    untried = replace(sources, metrics=None, trial={})
    task = untried.make_task()
    requirements = requirements_of(untried)
    if problem := sandboxing.problem():
        raise Refusal(f"Custom scorers are off on this site. {problem}")
    untried = replace(untried, pins=untried.pins or packages.pin(requirements))
    packages.install(untried.pins)
    try:
        trial = try_scorer(
            task,
            texts[Role.TRUTH],
            replace(untried.custom_scorer(), runs_check=True),
            untried.file(Role.TRIAL),
            input=next(iter(texts[Role.SOURCE]), None),
            documents=next(iter(texts[Role.DOCUMENTS]), None),
            encoding=untried.encoding or None,
            earlier=untried.earlier,
        )
    except ScorerRefused as refused:
        raise Failed(refused) from None
    except Unavailable as error:
        raise Refusal(f"The sandbox did not start, through no fault of the scorer. {error}") from None
    record = {
        "options": trial.options,
        "attempts": _kept(trial.attempts),
        "warnings": list(map(storable, trial.warnings)),
        "has_intervals": trial.has_intervals,
        "interval_seconds": trial.interval_seconds,
        "fails_on_sample": trial.fails_on_sample,
    }
    return replace(untried, metrics=trial.metrics, trial=record)


def requirements_of(sources: Sources) -> str:
    """A file beside the scorer counts in place of the one in its zip."""
    code = sources.custom_scorer().code
    if beside := sources.file(Role.REQUIREMENTS):
        with naming(beside.name):
            return beside.decode().content
    return code.requirements


def following(corpus: Corpus, sources: Sources) -> Sources:
    """With the corpus's time limit. The packages keep their versions for as long as the requirements stay."""
    sources = replace(sources, seconds=corpus.time_limit)
    in_force = corpus.edition(Split.TEST)
    if in_force is None or not in_force.pins:
        return sources
    earlier = Sources.of(in_force, [Role.SCORER, Role.REQUIREMENTS])
    is_same = requirements_of(earlier) == requirements_of(sources)
    return replace(sources, pins=in_force.pins) if is_same else sources


def storable(log: str) -> str:
    """PostgreSQL stores neither a NUL nor half a surrogate pair."""
    if len(log) > LOG_CHARACTERS:
        log = f"{log[:200]}\n…\n{log[200 - LOG_CHARACTERS :]}"
    return log.replace("\0", "").encode(errors="replace").decode()


def _kept(attempts: Sequence[Attempt]) -> list[dict[str, Any]]:
    """The figures are pairs, since PostgreSQL does not keep the order of an object's keys."""
    return [
        asdict(attempt)
        | {
            "name": storable(attempt.name),
            "figures": list(attempt.figures.items()),
            "log": storable(attempt.log),
            "problem": storable(attempt.problem),
        }
        for attempt in attempts
    ]
