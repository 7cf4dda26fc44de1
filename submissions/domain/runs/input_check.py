"""Whether a file fits the input that teams were given. It never reads the truth."""

from datetime import datetime

from django.utils.translation import gettext

from scoring import File, Refusal
from submissions.domain.datasets import scorers
from submissions.domain.datasets.programs import checks
from submissions.domain.rules import schedule
from submissions.models import Corpus, Entry, Round
from submissions.models.datasets.edition import split_name
from submissions.models.stored_file import Damaged


def check(entry: Entry, round: Round, file: File, at: datetime, is_by_organizers: bool = False) -> list[str]:
    """Returns the notices, or raises a Refusal."""
    edition = entry.corpus.edition(round.data)
    assert edition
    try:
        checker = scorers.checker(edition, is_for_organizers=is_by_organizers)
        if edition.refused_by_version is None:
            return checks.in_request(edition, checker, file)
        return checker.check(file)
    except Damaged:  # No deadline is missed for the site's fault.
        return [gettext("The site cannot check files at the moment. A run is kept, and is scored later.")]
    except Refusal as refusal:
        if right_round := _round_that_fits(entry, round, file, at):
            refusal.cause = _wrong_round(entry, right_round, at)
            refusal.line = None
        raise


def fits(corpus: Corpus, round: Round, file: File) -> bool:
    edition = corpus.edition(round.data)
    if edition is None or not round.covers(corpus):
        return False
    try:
        scorers.checker(edition).check(file)
    except (Refusal, Damaged):
        return False
    return True


def _round_that_fits(entry: Entry, refused_in: Round, file: File, at: datetime) -> Round | None:
    """The latest round whose input the file fits.

    Only rounds that have opened are tried, since a fit would reveal something about an input that is not released.
    """
    opened = [
        round for round in entry.corpus.rounds if round.data != refused_in.data and round.opens_at <= at
    ]
    still_open = [round for round in opened if schedule.is_open(entry.team, round, at)]
    if opened and fits(entry.corpus, opened[-1], file):
        return (still_open or opened)[-1]
    return None


def _wrong_round(entry: Entry, right_round: Round, at: datetime) -> str:
    split = split_name(right_round.data)
    if why_closed := schedule.why_closed(entry.team, entry.corpus, right_round, at):
        return gettext("This file is for the %(split)s input.") % {"split": split} + " " + why_closed
    advice = gettext("This file is for the %(split)s input. Send it to the %(round)s round.")
    return advice % {"split": split, "round": right_round.name}
