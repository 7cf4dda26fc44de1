"""What the organizers write: the rules, further pages, the news and their answers to teams."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from submissions.web import lookup, pages


@require_safe
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    context = {
        "title": gettext("Rules"),
        "body": viewer.bakeoff.rules or gettext("The organizers have written no rules of their own."),
        "edit_url": reverse("organize:rules", args=[slug]),
    }
    return pages.show(request, viewer, "public/text.html", context)


@require_safe
def page(request: HttpRequest, slug: str, page: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    page_slug = page.replace("\0", "")  # PostgreSQL refuses a query with a null character.
    text = get_object_or_404(viewer.bakeoff.pages, slug=page_slug)
    context = {
        "title": text.title,
        "body": text.body,
        "edit_url": reverse("organize:page", args=[slug, text.pk]),
    }
    return pages.show(request, viewer, "public/text.html", context)


@require_safe
def news(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = lookup.viewer(request, slug)
    page = pages.paged(request, viewer.bakeoff.announcements.all())
    return pages.show(request, viewer, "public/news.html", {"page": page})


@require_safe
def answers(request: HttpRequest, slug: str) -> HttpResponse:
    """The template is given nothing that could name the asker."""
    viewer = lookup.viewer(request, slug)
    published = viewer.bakeoff.inquiries.published()
    page = pages.paged(request, published.values("public_text", "answer", "published_at", "corrected_at"))
    return pages.show(request, viewer, "public/answers.html", {"page": page})
