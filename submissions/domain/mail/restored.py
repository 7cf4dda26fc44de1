"""A restored site does not know which mail has gone out since its backup, so it sends none of that by itself."""

from submissions.domain.mail import outbox, scheduled

HELD_BACK = "It was held back when the site was restored, since it may have been sent after the backup."


def hold_back() -> int:
    """Returns how many messages there are. Organizers find them on the dashboard, and can have them sent."""
    scheduled.sweep()  # Reminders and scores may have fallen due since the backup.
    return outbox.unsent().update(attempts=outbox.MOST_ATTEMPTS, error=HELD_BACK)
