"""The teams' questions, and answering one."""

from functools import partial
from typing import Any

from django import forms
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import inquiries
from submissions.models import Inquiry, Team
from submissions.models.teams.inquiry import LONGEST_ANSWER, LONGEST_QUESTION
from submissions.web import lookup, pages
from submissions.web.fields import MARKDOWN, MultilineField
from submissions.web.forms.stale import Fact
from submissions.web.organizer.telling import with_mail_to
from submissions.web.pages import Button, Panel

TEAM = "team"
EVERYONE = "everyone"


class AnswerForm(forms.Form):
    answer = MultilineField(rows=8, max_length=LONGEST_ANSWER, help_text=MARKDOWN)
    readers = forms.ChoiceField(
        label="Who reads it",
        choices=[(TEAM, "This team alone"), (EVERYONE, "Everyone, without the asker's name")],
    )
    public_text = MultilineField(
        rows=4,
        max_length=LONGEST_QUESTION,
        required=False,
        label="The question, if everyone reads it",
        help_text="Take out whatever names the team, tells of its system or quotes the data.",
    )
    is_mailed_to_all = forms.BooleanField(
        label="If everyone reads it, also mail it to every team's members", required=False
    )

    def __init__(self, team: Team | None, **options: Any) -> None:
        super().__init__(**options)
        typed = f"{self.data.get('public_text', '')}\n{self.data.get('answer', '')}"
        if self.data.get("readers") == EVERYONE and (names := inquiries.names_in(typed, team)):
            self.fields["is_name_harmless"] = forms.BooleanField(
                label=f"The team is not what is meant by {names} here", required=False
            )


@require_safe
@lookup.for_organizers
def listing(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Those that wait come first, the oldest on top."""
    place_in_line = Case(When(answered_at=None, then="pk"))
    all_inquiries = viewer.bakeoff.inquiries.select_related("team")
    in_order = all_inquiries.order_by(place_in_line.asc(nulls_last=True), "-pk")
    context = {"page": pages.paged(request, in_order)}
    return pages.show(request, viewer, "organizer/inquiries/inquiries.html", context)


@lookup.for_organizers
def inquiry(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    inquiry = get_object_or_404(viewer.bakeoff.inquiries, pk=number)
    listing_url = reverse("organize:inquiries", args=[viewer.bakeoff.slug])

    def save(answer: str, readers: str, public_text: str, **choices: bool) -> None:
        if readers == EVERYONE:
            inquiries.publish(viewer, inquiry, public_text, answer, **choices)
        else:
            inquiries.answer_team(viewer, inquiry, answer)

    # It is not merged with a colleague's changes, or a private answer could become public.
    panel = Panel(
        "save",
        partial(AnswerForm, inquiry.team),
        save,
        button="Save the change" if inquiry.answered_at else "Send the answer",
        done=_told(inquiry, "The answer is saved."),
        initial={
            "answer": inquiry.answer,
            "readers": EVERYONE if inquiry.published_at else TEAM,
            "public_text": inquiry.public_text or inquiry.text,
        },
        then=listing_url,
        relies_on=[_state(inquiry)],
    )
    actions: list[Panel | Button] = [panel]
    if inquiry.published_at:
        take_back = Button(
            "take_back",
            lambda _: inquiries.answer_team(viewer, inquiry, inquiry.answer),
            _told(inquiry, "The answer is no longer public."),
            relies_on=[_state(inquiry)],
        )
        actions.append(take_back)
    return pages.respond(request, viewer, "organizer/inquiries/inquiry.html", {"inquiry": inquiry}, *actions)


def _told(inquiry: Inquiry, done: str) -> str:
    return with_mail_to(inquiry.team, done) if inquiry.team else done


def _state(inquiry: Inquiry) -> Fact:
    readers = "everyone" if inquiry.published_at else "the team alone"
    return Fact(
        ("inquiry", inquiry.answer, inquiry.public_text, readers),
        f"The question has a new answer for {readers}, which this page shows.",
    )
