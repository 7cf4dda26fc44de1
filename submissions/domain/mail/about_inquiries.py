"""Mail about a team's question. The texts are in templates/mail/inquiries."""

from django.contrib.auth.models import User
from django.db.models import Value
from django.db.models.functions import Replace
from django.utils.translation import gettext

from submissions.domain.common.languages import deferred
from submissions.domain.mail import notifications
from submissions.models import Approval, Inquiry, Mail


def asked(inquiry: Inquiry) -> None:
    team = inquiry.team
    context = {"team": team, "inquiry": inquiry, "question": _quoted(inquiry.text)}
    notifications.to_organizers(inquiry.bakeoff, f"{team} has a question", "organizer/inquiry", **context)


def answered(inquiry: Inquiry, *, is_first: bool) -> None:
    def subject() -> str:
        if is_first:
            return gettext("The answer to your question")
        return gettext("A change to the answer to your question")

    if inquiry.team:
        context = {"inquiry": inquiry, "question": _quoted(inquiry.text)}
        notifications.to_team(inquiry.team, deferred(subject), "inquiries/answered", **context)


def published(inquiry: Inquiry) -> None:
    """To the other teams. Its template is given nothing that could name the asker."""
    teams = inquiry.bakeoff.teams.exclude(approval=Approval.DECLINED).exclude(inquiries=inquiry)
    members = User.objects.filter(memberships__team__in=teams).values_list("email", flat=True)
    subject = deferred(lambda: gettext("An answer for all teams"))
    context = {"question": _quoted(inquiry.public_text), "answer": inquiry.answer}
    notifications.write(inquiry.bakeoff, members, subject, "inquiries/published", **context)


def erase_question(inquiry: Inquiry) -> None:
    """Mail that has not been delivered still has its body."""
    paragraph = f"\n\n{_quoted(inquiry.text)}\n\n"
    mails = Mail.objects.filter(bakeoff=inquiry.bakeoff_id, body__contains=paragraph)
    mails.update(body=Replace("body", Value(paragraph), Value("\n\n")))


def _quoted(text: str) -> str:
    """So that no line of a team's can pass for the site's own."""
    return "\n".join(f"> {line}" for line in text.splitlines())
