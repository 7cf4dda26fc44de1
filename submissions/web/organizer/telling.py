"""What an organizer is told of the mail that an action causes."""

from submissions.domain.mail import notifications
from submissions.models import Team


def with_mail_to(team: Team, done: str) -> str:
    if notifications.reaches(team):
        return f"{done} The team gets a mail."
    return f"{done} No mail reaches this team, so tell it yourself."
