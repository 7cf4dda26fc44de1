"""A team's questions to the organizers."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, gettext_lazy

from submissions.domain.rules.visibility import Viewer
from submissions.domain.teams import inquiries
from submissions.models import Team
from submissions.models.teams.inquiry import LONGEST_QUESTION
from submissions.web import lookup, pages
from submissions.web.fields import MultilineField
from submissions.web.pages import Panel


class InquiryForm(forms.Form):
    text = MultilineField(rows=6, max_length=LONGEST_QUESTION, label=gettext_lazy("Your question"))


@lookup.for_members
def ask(request: HttpRequest, viewer: Viewer, team: Team) -> HttpResponse:
    hint = gettext(
        "The organizers may publish your question with its answer, so that all teams know the same. They can "
        "reword it first, and it appears without your name or your team's. At most %(limit)s characters."
    )
    panel = Panel(
        "ask",
        InquiryForm,
        partial(inquiries.ask, viewer),
        button=gettext("Send the question"),
        done=gettext("The organizers have your question. Their answer will appear on this page."),
        hint=hint % {"limit": f"{LONGEST_QUESTION:,}"},
        then=request.path,
    )
    context = {"page": pages.paged(request, team.inquiries.select_related("asked_by"))}
    return pages.respond(request, viewer, "participant/team/inquiries.html", context, panel)
