"""A page with forms and buttons. Each calls one domain function, whose Refusal becomes a message."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy

from scoring import Refusal
from submissions.domain.rules import schedule
from submissions.domain.rules.visibility import Viewer
from submissions.models import StoredFile
from submissions.web.forms import held, once, stale, unsent
from submissions.web.forms.stale import Fact

ROWS_A_PAGE = 50
NO_LONGER_POSSIBLE = gettext_lazy("That is no longer possible. The page shows how things stand now.")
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
    edits: bool = False  # Its initial values are stored ones, so it is merged with what others have changed.
    relies_on: Sequence[Fact] = ()

    form: forms.Form = field(init=False)
    shown: str = field(init=False, default="")  # The fingerprints of the values that it edits.
    is_unsaved: bool = field(init=False, default=False)  # It shows what was typed, and not what is stored.

    def make_form(self, **data: Any) -> forms.Form:
        return self.form_class(**data, initial=dict(self.initial or {}), auto_id=f"{self.name}-%s")

    def is_in(self, posted: QueryDict) -> bool:
        return self.name in posted or self.name in posted.getlist(unsent.ALSO)


@dataclass(frozen=True)
class Button:
    """`<button name=… value=…>` in a template. Its value is the argument of `perform`."""

    name: str
    perform: Callable[[str], object]
    done: str = ""  # The message after success.
    then: Target = None
    relies_on: Sequence[Fact] = ()


def respond(
    request: HttpRequest,
    viewer: Viewer | None,
    template: str,
    context: Mapping[str, Any] | None = None,
    *actions: Panel | Button,
    facts: Iterable[Fact] = (),
) -> HttpResponse:
    """Carry out the action that was posted, or show the page. A form that fails keeps what was typed.

    `facts` are for an action that knows which of them it relies on only once it is sent.
    """
    posted = None
    if request.method == "POST":
        posted = next((action for action in actions if action.name in request.POST), None)
        if posted is None:
            # Its form was on the page when that was opened, and has since ceased to apply.
            if once.is_from_page(request):
                unsent.keep(request, request.path, request.POST)
            return refuse(request, str(NO_LONGER_POSSIBLE), request.get_full_path())
    if isinstance(posted, Button):
        return carry_out(request, posted, request.get_full_path())

    panels = {panel.name: panel for panel in actions if isinstance(panel, Panel)}
    typed = request.POST if posted else unsent.take(request)
    for panel in panels.values():
        _prepare(request, panel, QueryDict() if panel is posted else typed)
    if posted and (success := _submit(request, posted, panels.values())):
        return success

    has_unsaved = any(panel.is_unsaved for panel in panels.values())
    if has_unsaved and not posted:
        unsent.announce(request)
    relied_on = [fact for action in actions for fact in action.relies_on]
    context = {
        "panels": panels,
        "form": posted.form if posted else None,
        "seen": stale.seen([*facts, *relied_on]),
        "typed": [] if has_unsaved else unsent.typed(typed),
        **(context or {}),
    }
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
        stale.require(request, button.relies_on)
        return _succeed(request, button, button.perform(value))
    except Refusal as refusal:
        return refuse(request, str(refusal), back)
    except Http404:
        if not once.is_from_page(request):
            raise
        return refuse(request, str(NO_LONGER_POSSIBLE), back)


def refuse(request: HttpRequest, cause: str, back: str) -> HttpResponse:
    once.mark(request, has_acted=False)
    messages.error(request, cause)
    return redirect(back)


def is_for_static_copy(request: HttpRequest) -> bool:
    return getattr(request, "is_for_static_copy", False)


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


def _prepare(request: HttpRequest, panel: Panel, typed: QueryDict) -> None:
    """Give the panel its form, with the stored values or with what was typed and not saved."""
    panel.form = panel.make_form()
    if panel.edits:
        panel.shown = stale.shown(panel.form)
    if panel.is_in(typed):
        panel.is_unsaved = True
        panel.shown = typed.get(stale.SHOWN, panel.shown)
        unsent.restore(request, panel.form, typed)


def _submit(request: HttpRequest, panel: Panel, all_panels: Iterable[Panel]) -> HttpResponse | None:
    """None if the form is refused."""
    data, conflicts = stale.merge(panel.form, request.POST) if panel.edits else (request.POST, {})
    files = held.uploads(request, request.POST)
    form = panel.form = panel.make_form(data=data, files=files)
    panel.is_unsaved = True
    stale.report(form, conflicts)
    try:
        stale.require(request, panel.relies_on)
        if form.is_valid():
            response = _succeed(request, panel, panel.perform(**form.cleaned_data))
            held.release(files)
            return _keep_others(request, panel, all_panels) or response
    except Refusal as refusal:
        form.add_error(None, str(refusal))
    held.keep(request, form, files)
    return None


def _keep_others(request: HttpRequest, saved: Panel, all_panels: Iterable[Panel]) -> HttpResponse | None:
    """Panels can share one `<form>`. If another has unsaved text, go back to the page and show it again."""
    others = [panel for panel in all_panels if panel is not saved and panel.is_unsaved]
    changed = [panel.name for panel in others if stale.shown(panel.form) != _as_opened(panel)]
    if not changed:
        return None
    typed = request.POST.copy()
    del typed[saved.name]
    typed.setlist(unsent.ALSO, changed)
    unsent.keep(request, request.path, typed)
    return redirect(request.get_full_path())


def _as_opened(panel: Panel) -> str:
    return panel.shown if panel.edits else stale.shown(panel.make_form())


def _succeed(request: HttpRequest, action: Panel | Button, result: object) -> HttpResponse:
    if action.done:
        messages.success(request, action.done)
    target = action.then(result) if callable(action.then) else action.then
    return redirect(target or request.get_full_path())
