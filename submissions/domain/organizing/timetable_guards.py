"""What a change of dates or rounds may not do, given what teams have sent and seen."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from scoring import Refusal
from submissions.domain.rules import participation, schedule, visibility
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Role, Round, Split
from submissions.models.bakeoffs.round import AT_ONCE

Places = set[tuple[str, int]]  # Each is a round's slug and a corpus's id.


def require_future(organizer: Viewer, dates: Mapping[str, datetime | None], after: Sequence[Round]) -> None:
    """A round may open in the past, as long as `require_nothing_released` holds."""
    for name, at in dates.items():
        if at != getattr(organizer.bakeoff, name):
            _refuse_past(organizer, at, schedule.MILESTONES[name])
    for round in after:
        old = organizer.bakeoff.find_round(round.slug)
        for moment in ("closes", "scores", "table"):
            is_moved = old is None or round.time_of(moment) != old.time_of(moment)
            if is_moved and getattr(round, moment) != AT_ONCE:
                label = schedule.ROUND_MILESTONES[moment] % {"round": round.name}
                _refuse_past(organizer, round.time_of(moment), label)


def _refuse_past(organizer: Viewer, at: datetime | None, label: str) -> None:
    """A slip in the year would release data or scores at once, and nothing could call them back."""
    if at and at < organizer.now.replace(microsecond=0):
        raise Refusal(
            f"“{label}” would be in the past. In a published bakeoff, a date can only move to a time that is "
            "still to come."
        )


def require_fair(organizer: Viewer, after: Sequence[Round]) -> None:
    bakeoff = organizer.bakeoff
    with_runs = {slug for slug, _ in _places_with_runs(bakeoff)}
    for round in after:
        old = bakeoff.find_round(round.slug)
        if old is None:
            continue
        if round.slug in with_runs:
            _require_fair_to_runs(organizer, old, round)
        if round.holds_scores and old.scores_at != round.scores_at:
            _require_after_extensions(bakeoff, round)


def _require_fair_to_runs(organizer: Viewer, old: Round, new: Round) -> None:
    scores_are_known = old.holds_scores and organizer.has_come(old.scores_at)
    is_as_it_was = new.holds_scores and (old.closes_at, old.scores_at) == (new.closes_at, new.scores_at)
    if scores_are_known and not is_as_it_was:
        raise Refusal(
            f"Teams have seen their scores, so the {old.name} round cannot be reopened. Use a later round."
        )
    if organizer.has_come(old.closes_at) and (old.counts, old.is_official) != (new.counts, new.is_official):
        raise Refusal(f"The {old.name} round has closed, so the rules by which its runs count cannot change.")


def _require_after_extensions(bakeoff: Bakeoff, round: Round) -> None:
    teams = bakeoff.teams.filter(extensions__has_key=round.slug)
    extended = max(filter(None, (team.extended_to(round.slug) for team in teams)), default=None)
    if extended and round.scores_at < extended:
        raise Refusal(
            f"A team's extension runs to {schedule.format_time(extended)}. Scores cannot be released before."
        )


def require_runs_kept(bakeoff: Bakeoff, after: Sequence[Round]) -> None:
    """A run stays in its round, and on the units that it was scored on."""
    by_slug = {round.slug: round for round in after}
    corpora = bakeoff.corpora.in_bulk()
    for slug, corpus_id in sorted(_places_with_runs(bakeoff)):
        old = bakeoff.round(slug)
        new = by_slug.get(slug)
        if new is None:
            raise Refusal(f"The {old.name} round has runs, so it cannot be removed. Close it instead.")
        if (old.data, old.live_share) != (new.data, new.live_share):
            raise Refusal(f"The {old.name} round has runs, so its data and its live share cannot change.")
        if not new.covers(corpus := corpora[corpus_id]):
            raise Refusal(f"The {old.name} round has runs for {corpus}, so it must keep that corpus.")


def require_nothing_released(organizer: Viewer, unchanged: Sequence[Round], after: Sequence[Round]) -> None:
    """A release needs a time that is still to come, so that the timeline shows it first.

    `unchanged` are the stored rounds under the new dates, which `require_future` has judged.
    """
    places = _places_with_runs(organizer.bakeoff)
    allowed = _released(organizer, organizer.bakeoff.rounds, places) | _released(organizer, unchanged, places)
    for key, secret in _released(organizer, after, places).items():
        if key not in allowed:
            raise Refusal(
                f"This would release {secret} at once, and nothing could call that back. "
                "If you mean it, set its release to a time that is still to come, if only by a minute."
            )


def _released(organizer: Viewer, rounds: Sequence[Round], places: Places) -> dict[tuple[str, str], str]:
    """What is out by now under these rounds. The keys do not change with a round's title."""
    secrets: list[tuple[tuple[str, str], str, datetime | None]] = []
    for corpus in organizer.corpora:
        for split in filter(corpus.edition, Split):
            at = schedule.input_time(corpus, split, rounds)
            secrets.append(((split, str(corpus)), f"the {split} input of {corpus}", at))
        for round in (round for round in rounds if (round.slug, corpus.pk) in places):
            times = {
                "scores": round.scores_at,
                "table": visibility.standings_time(corpus, round),
                "live table": visibility.live_table_time(corpus, round),
            }
            for what, at in times.items():
                secrets.append(((what, round.slug), f"the {what} of the {round.name} round", at))
    return {key: secret for key, secret, at in secrets if organizer.has_come(at)}


def require_still_secret(organizer: Viewer, after: Sequence[Round]) -> None:
    """Moving a release back into the future does not make teams forget what they have had."""
    for round in after:
        old = organizer.bakeoff.find_round(round.slug)
        for corpus in filter(round.covers, organizer.corpora):
            before = old if old and old.covers(corpus) and old.data == round.data else None
            if _is_blind(organizer, round) and not _is_blind(organizer, before):
                _require_no_scores_seen(organizer, round, corpus)
            if _is_contested(organizer, round) and not _is_contested(organizer, before):
                _require_truth_not_fetched(round, corpus)


def _is_blind(organizer: Viewer, round: Round | None) -> bool:
    return round is not None and round.holds_scores and not organizer.has_come(round.scores_at)


def _is_contested(organizer: Viewer, round: Round | None) -> bool:
    return round is not None and round.is_official and not organizer.has_come(round.closes_at)


def _require_no_scores_seen(organizer: Viewer, round: Round, corpus: Corpus) -> None:
    runs = participation.runs_of(organizer.bakeoff).filter(
        entry__corpus=corpus, received_at__lte=organizer.now
    )
    for other in organizer.bakeoff.rounds:
        if other.data == round.data and not other.holds_scores and runs.filter(round=other.slug).exists():
            raise Refusal(
                f"Teams have had scores at once on the {round.data} data of {corpus}, in the {other.name} round, "
                f"so the {round.name} round cannot be blind on it."
            )


def _require_truth_not_fetched(round: Round, corpus: Corpus) -> None:
    if corpus.fetches.filter(key__startswith=round.data, key__contains=Role.TRUTH).exists():
        raise Refusal(
            f"A team has downloaded the {round.data} truth of {corpus}, and could send it to the official "
            f"{round.name} round."
        )


def _places_with_runs(bakeoff: Bakeoff) -> Places:
    return set(participation.runs_of(bakeoff).values_list("round", "entry__corpus").distinct())
