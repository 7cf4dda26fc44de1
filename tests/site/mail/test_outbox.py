"""Mail waits in the outbox until a server takes it."""

import environ

from submissions.domain.mail import outbox
from submissions.models import Mail
from tests.site.accounts.steps import PASSWORD
from tests.site.addresses import ORGANIZE
from tests.site.browser import among
from tests.system.servers import Inbox, free_port


def test_mail_waits_for_its_server_and_is_sent_once(client, settings, clock):
    inbox = Inbox()
    settings.SMTP = environ.Env.email_url_config(inbox.url)
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    client.post("/accounts/signup/", {"email": "ann@example.org", "password1": PASSWORD})
    outbox.send_due()
    assert "refused" in Mail.objects.get().error

    inbox.controller.start()
    try:
        for _ in range(2):
            clock.advance(hours=1)
            outbox.send_due()
    finally:
        inbox.controller.stop()
    [text] = inbox.texts("ann@example.org")
    assert "/accounts/confirm-email/" in text


def test_organizers_see_failed_mail_without_its_text_and_can_have_it_tried_again(
    ann, organizer, settings, clock
):
    settings.SMTP = environ.Env.email_url_config(f"smtp://127.0.0.1:{free_port()}")
    run = ann.admit()
    outbox.enqueue(["someone@example.org"], "Of no bakeoff", "A reset link")
    outbox.send_due()
    Mail.objects.update(attempts=outbox.MOST_ATTEMPTS)
    page = organizer.get(ORGANIZE).text
    assert "Receipt for evaluation run a" in page
    assert "Connection refused" in page
    assert among(page, "someone@example.org", run.sha256) == []
    organizer.do(ORGANIZE, "resend")
    assert sorted(Mail.objects.values_list("attempts", flat=True)) == [0, outbox.MOST_ATTEMPTS]


def test_mail_outlasts_its_servers_absence_and_a_bad_address_holds_up_no_other(bakeoff, settings, clock):
    inbox = Inbox()
    settings.SMTP = environ.Env.email_url_config(inbox.url)
    outbox.enqueue(["gone@example.org", "ann@example.org"], "News", "Text", bakeoff)
    outbox.enqueue(["bo@example.org"], "Confirm", "Text")
    for _ in range(outbox.MOST_ATTEMPTS + 1):
        outbox.send_due()
        clock.advance(hours=2)

    inbox.refused.add("gone@example.org")
    inbox.controller.start()
    try:
        outbox.send_due()
    finally:
        inbox.controller.stop()
    assert [message["To"] for message in inbox.messages] == ["bo@example.org", "ann@example.org"]
    assert list(outbox.unsent().values_list("recipient", "attempts")) == [("gone@example.org", 1)]
