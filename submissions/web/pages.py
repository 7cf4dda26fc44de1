"""A page with forms and buttons. Each calls one domain function, whose Refusal becomes a message."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from scoring import Refusal
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.models import StoredFile

ROWS_A_PAGE = 50
# Where to go after an action: an address, a function from its result to one, or None for the same page.
Target = str | Callable[[Any], str] | None


@dataclass
class Panel:
    """A form. Its cleaned data are the keyword arguments of `perform`."""

    name: str
    form_class: Callable[..., forms.Form]
    perform: Callable[..., object]
    button: str
    done: str = ""  # The message after success.
    title: str = ""
    hint: str = ""
    initial: Mapping[str, Any] | None = None
    then: Target = None
    form: forms.Form = field(init=False)


@dataclass(frozen=True)
class Button:
    """`<button name=… value=…>` in a template. Its value is the argument of `perform`."""

    name: str
    perform: Callable[[str], object]
    done: str = ""  # The message after success.
    then: Target = None


def respond(
    request: HttpRequest,
    viewer: Viewer | None,
    template: str,
    context: Mapping[str, Any] | None = None,
    *actions: Panel | Button,
) -> HttpResponse:
    """Carry out the action that was posted, or show the page. A form that fails keeps what was typed."""
    posted = None
    if request.method == "POST":
        posted = next((action for action in actions if action.name in request.POST), None)
        if posted is None:
            # Its form was on the page when that was opened, and has since ceased to apply.
            messages.error(
                request, gettext("That is no longer possible. The page shows how things stand now.")
            )
            return redirect(request.path)
    if isinstance(posted, Button):
        return carry_out(request, posted, request.get_full_path())

    panels = {panel.name: panel for panel in actions if isinstance(panel, Panel)}
    for panel in panels.values():
        data = {"data": request.POST, "files": request.FILES} if panel is posted else {}
        panel.form = panel.form_class(**data, initial=panel.initial, auto_id=f"{panel.name}-%s")
    if posted and posted.form.is_valid():
        try:
            result = posted.perform(**posted.form.cleaned_data)
            return _succeed(request, posted, result)
        except Refusal as refusal:
            posted.form.add_error(None, str(refusal))
    context = {"panels": panels, **(context or {})}
    return show(request, viewer, template, context, status=400 if posted else 200)


def press(request: HttpRequest, back: str, *buttons: Button) -> HttpResponse:
    """Serve an address that has no page and only takes buttons. A refusal is shown on the page `back`."""
    for button in buttons:
        if button.name in request.POST:
            return carry_out(request, button, back)
    raise Http404


def carry_out(request: HttpRequest, button: Button, back: str) -> HttpResponse:
    value = request.POST.get(button.name, "").replace("\0", "")
    try:
        return _succeed(request, button, button.perform(value))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(back)


def show(
    request: HttpRequest, viewer: Viewer | None, template: str, context: Mapping[str, Any], status: int = 200
) -> HttpResponse:
    if viewer:
        upcoming = schedule.next_milestone(viewer.bakeoff, viewer.now, viewer.team)
        context = {"viewer": viewer, "bakeoff": viewer.bakeoff, "next": upcoming, **context}
    return render(request, template, context, status=status)


def paged(request: HttpRequest, rows: Any, size: int = ROWS_A_PAGE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def values(source: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def attachment(file: StoredFile, name: str) -> FileResponse:
    return FileResponse(
        file.open(), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


def _succeed(request: HttpRequest, action: Panel | Button, result: object) -> HttpResponse:
    if action.done:
        messages.success(request, action.done)
    target = action.then(result) if callable(action.then) else action.then
    return redirect(target or request.get_full_path())
