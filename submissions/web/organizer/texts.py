"""Writing the rules, pages and announcements."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from submissions.domain.organizing import pages_and_news
from submissions.domain.rules.visibility import Viewer
from submissions.models import Announcement, Page
from submissions.web import lookup, pages
from submissions.web.fields import MARKDOWN, MultilineField, SingleLineField
from submissions.web.forms import organizer_facts
from submissions.web.pages import Button, Panel


class RulesForm(forms.Form):
    rules = MultilineField(rows=14, help_text=MARKDOWN)


class PageForm(forms.Form):
    title = SingleLineField(max_length=60)
    body = MultilineField(rows=10, label="Text", help_text=MARKDOWN)


class AnnouncementForm(PageForm):
    title = SingleLineField(max_length=300)


class NewAnnouncementForm(AnnouncementForm):
    is_mailed = forms.BooleanField(label="Also mail it to every team's members", required=False)


@lookup.for_organizers
def rules(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    bakeoff = viewer.bakeoff
    save = Panel(
        "save",
        RulesForm,
        partial(pages_and_news.set_rules, viewer),
        button="Save the rules",
        done="The rules are saved.",
        initial={"rules": bakeoff.rules},
        edits=True,
    )
    add = Panel(
        "add",
        PageForm,
        partial(pages_and_news.add_page, viewer),
        "Add the page",
        "The page is added.",
        then=Page.get_absolute_url,
    )
    return pages.respond(request, viewer, "organizer/texts/rules.html", {}, save, add)


@lookup.for_organizers
def page(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    page = get_object_or_404(viewer.bakeoff.pages, pk=number)
    return _edit(
        request, viewer, page, PageForm, shown_at=page.get_absolute_url(), listed_at="organize:rules"
    )


@lookup.for_organizers
def news(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    panel = Panel(
        "post",
        NewAnnouncementForm,
        partial(pages_and_news.announce, viewer),
        "Post",
        "The announcement is posted.",
    )
    context = {"page": pages.paged(request, viewer.bakeoff.announcements.all())}
    return pages.respond(request, viewer, "organizer/texts/news.html", context, panel)


@lookup.for_organizers
def announcement(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    announcement = get_object_or_404(viewer.bakeoff.announcements, pk=number)
    news_url = reverse("news", args=[viewer.bakeoff.slug])
    return _edit(
        request, viewer, announcement, AnnouncementForm, shown_at=news_url, listed_at="organize:news"
    )


def _edit(
    request: HttpRequest,
    viewer: Viewer,
    text: Page | Announcement,
    form: type[PageForm],
    shown_at: str,
    listed_at: str,
) -> HttpResponse:
    kind = text._meta.verbose_name
    save = Panel(
        "save",
        form,
        partial(pages_and_news.edit, viewer, text),
        button="Save",
        initial=pages.values(text, form.base_fields),
        then=shown_at,
        edits=True,
    )
    listing = reverse(listed_at, args=[viewer.bakeoff.slug])
    delete = Button(
        "delete",
        lambda _: pages_and_news.delete(viewer, text),
        f"The {kind} is deleted.",
        listing,
        relies_on=[organizer_facts.text(text)],
    )
    context = {"title": f"Edit the {kind}", "deletable": kind}
    return pages.respond(request, viewer, "organizer/form.html", context, save, delete)
