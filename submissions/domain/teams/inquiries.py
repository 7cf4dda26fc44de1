"""Teams ask the organizers. An answer goes to that team alone, or to everyone without the asker's name."""

import re
from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.datasets import hidden_truth
from submissions.domain.mail import about_inquiries
from submissions.domain.rules import audit_log, schedule
from submissions.domain.rules.visibility import Viewer
from submissions.models import Inquiry, Team
from submissions.models.teams.inquiry import InquiryQuerySet

QUESTIONS_A_DAY = 10  # Each one is mailed to every organizer.
DAY = timedelta(days=1)


@transaction.atomic
def ask(member: Viewer, text: str) -> Inquiry:
    """A team that waits for approval, or was declined, may ask too."""
    assert member.team
    team = Team.objects.select_for_update(no_key=True).get(pk=member.team.pk)
    times = list(team.inquiries.filter(asked_at__gt=member.now - DAY).values_list("asked_at", flat=True))
    if len(times) >= QUESTIONS_A_DAY:
        cause = gettext("A team can ask %(limit)s questions in 24 hours. You can ask again on %(time)s.")
        raise Refusal(cause % {"limit": QUESTIONS_A_DAY, "time": schedule.format_time(min(times) + DAY)})
    inquiry = team.inquiries.create(
        bakeoff=member.bakeoff, asked_by=member.account, asked_at=member.now, text=text
    )
    audit_log.record(member, f"Asked the organizers a question for {team}.", team=team)
    about_inquiries.asked(inquiry)
    return inquiry


@transaction.atomic
def answer_team(organizer: Viewer, inquiry: Inquiry, answer: str) -> None:
    """An answer that was public is thereby taken back. The team keeps it."""
    inquiry = _lock(inquiry)
    if inquiry.published_at:
        action = "Took back the public answer to"
    elif inquiry.answer == answer:
        raise Refusal("Nothing has changed: the team has this answer already.")
    else:
        action = "Changed the private answer to" if inquiry.answered_at else "Privately answered"
    inquiry.published_at = None
    inquiry.corrected_at = None
    _store(organizer, inquiry, answer, action)


@transaction.atomic
def publish(
    organizer: Viewer,
    inquiry: Inquiry,
    public_text: str,
    answer: str,
    *,
    is_mailed_to_all: bool = False,
    is_name_harmless: bool = False,
) -> None:
    """Also corrects a public answer. `is_name_harmless` is for a team that is called, say, "Baseline"."""
    inquiry = _lock(inquiry)
    if not public_text:
        raise Refusal("Write the question as everyone will read it.")
    names = names_in(f"{public_text}\n{answer}", inquiry.team)
    if names and not is_name_harmless:
        raise Refusal(f"{names} would tell everyone who asked. Take it out of the question and the answer.")
    if not inquiry.published_at:
        action = "Published the answer to"
        inquiry.published_at = organizer.now
    elif (inquiry.public_text, inquiry.answer) != (public_text, answer):
        action = "Corrected the public answer to"
        inquiry.corrected_at = organizer.now
    elif is_mailed_to_all:
        action = "Mailed every team the public answer to"
    else:
        raise Refusal("Nothing has changed: this is the public answer already.")
    inquiry.public_text = public_text
    _store(organizer, inquiry, answer, action)
    if is_mailed_to_all:
        about_inquiries.published(inquiry)


def names_in(text: str, team: Team | None) -> str:
    """What the text has of the team's name, site number, affiliation and addresses, each in quotation marks."""
    if team is None:
        return ""
    names = []
    addresses = team.memberships.values_list("user__email", flat=True)
    for name in filter(None, [*addresses, team.name, team.site_name, team.affiliation]):
        words = r"\s+".join(map(re.escape, name.split()))
        # Only Latin letters and digits continue a word, since Chinese has no spaces between words.
        before = "(?<![a-z0-9])" if name[0].isascii() else ""
        after = "(?![a-z0-9])" if name[-1].isascii() else ""
        if found := re.search(before + words + after, text, re.IGNORECASE):
            names.append(f"“{found[0]}”")
    return " and ".join(dict.fromkeys(names))


def erase_questions(asked: InquiryQuerySet) -> None:
    """The askers' own words go. An answer stays with its team, and a public one with everyone."""
    for inquiry in asked:
        about_inquiries.erase_question(inquiry)
    asked.waiting().delete()
    asked.filter(published_at=None).update(public_text="")
    asked.update(text="")


def erase_for(team: Team) -> None:
    """Before the team is deleted."""
    erase_questions(Inquiry.objects.filter(team=team))
    team.inquiries.filter(published_at=None).delete()


def _lock(inquiry: Inquiry) -> Inquiry:
    locked = Inquiry.objects.select_for_update().filter(pk=inquiry.pk).first()
    if locked is None:
        raise Refusal("The question was deleted with its asker's account or team.")
    return locked


def _store(organizer: Viewer, inquiry: Inquiry, answer: str, action: str) -> None:
    is_first = inquiry.answered_at is None
    if answer != inquiry.answer:
        inquiry.answer = answer
        inquiry.answered_at = organizer.now
    with hidden_truth.trying(organizer.bakeoff) as holdings:
        holdings.set_answer(inquiry)
    inquiry.save()
    audit_log.record(organizer, f"{action} the {inquiry}.", team=inquiry.team)
    about_inquiries.answered(inquiry, is_first=is_first)
