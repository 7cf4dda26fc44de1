"""A bakeoff's pages and announcements."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.text import slugify

from scoring import Refusal
from scoring.refusal import count
from submissions.domain.datasets import hidden_truth
from submissions.domain.mail import notifications
from submissions.domain.organizing import configuration
from submissions.domain.rules import audit_log
from submissions.domain.rules.visibility import Viewer
from submissions.models import Announcement, Bakeoff, Page


@transaction.atomic
def add_page(organizer: Viewer, title: str, body: str) -> Page:
    """Its address comes from its first title, and stays when the title changes."""
    slug = slugify(title, allow_unicode=True)[:50] or "page"
    with hidden_truth.trying(organizer.bakeoff) as holdings:
        holdings.set_page(slug, body)
    page, is_new = organizer.bakeoff.pages.get_or_create(slug=slug, defaults={"title": title, "body": body})
    if not is_new:
        raise Refusal(f"The page “{page}” has the address that this title gives. Choose another title.")
    audit_log.record(organizer, f"Added the page “{title}”.")
    return page


@transaction.atomic
def announce(organizer: Viewer, title: str, body: str, is_mailed: bool) -> Announcement:
    with hidden_truth.trying(organizer.bakeoff) as holdings:
        holdings.set_announcement(title, body)
    news = organizer.bakeoff.announcements.create(title=title, body=body)
    recipients = notifications.announcement(news) if is_mailed else 0
    if recipients:
        news.is_mailed = True
        news.save(update_fields=["is_mailed"])
        mailing = f", and queued mail to {count(recipients, 'team member')}"
    else:
        mailing = ". No mail was sent" if is_mailed else ""
    audit_log.record(organizer, f"Announced “{title}”{mailing}.")
    return news


def edit(organizer: Viewer, text: Page | Announcement, title: str, body: str) -> None:
    with hidden_truth.trying(organizer.bakeoff) as holdings:
        if isinstance(text, Page):
            holdings.set_page(text.slug, body)
        else:
            holdings.set_announcement(text.title, body)
    what = f"the {text._meta.verbose_name} “{text}”"
    configuration.change(organizer, text, what, {"title": title, "body": body})


def set_rules(organizer: Viewer, rules: str) -> None:
    require_no_leak(organizer.bakeoff, {"rules": rules})
    configuration.change(organizer, organizer.bakeoff, "the rules", {"rules": rules})


def require_no_leak(bakeoff: Bakeoff, settings: Mapping[str, object]) -> None:
    """The call for participation and the rules are public."""
    with hidden_truth.trying(bakeoff) as holdings:
        holdings.set_settings(settings)


@transaction.atomic
def delete(organizer: Viewer, text: Page | Announcement) -> None:
    if isinstance(text, Announcement) and text.corrects_id:
        raise Refusal("A correction note stays, since it explains the tables. You can edit it.")
    audit_log.record(organizer, f"Deleted the {text._meta.verbose_name} “{text}”.")
    text.delete()
