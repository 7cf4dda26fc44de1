"""A form that was left open must not undo what others have done since.

A form that edits stored values carries a fingerprint of each value that it showed, and is merged with the current
ones. Any other action carries a fingerprint of each fact that it relies on, and is refused if one has changed.
A post without fingerprints, as a script's, is taken as it is.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator
from django.utils.translation import gettext

from scoring import Refusal

SHOWN = "shown"  # The hidden field with the values' fingerprints.
SEEN = "seen"  # The hidden field with the facts' fingerprints.
QUOTED_CHARACTERS = 80


@dataclass(frozen=True)
class Fact:
    """Something that was so when a page was rendered."""

    state: tuple[object, ...]  # What it is about, and how that stands.
    news: str  # What to tell a sender whose page showed it otherwise.

    @property
    def fingerprint(self) -> str:
        return _fingerprint([str(part) for part in self.state])


def seen(facts: Iterable[Fact]) -> str:
    return " ".join(fact.fingerprint for fact in facts)


def require(request: HttpRequest, facts: Iterable[Fact]) -> None:
    if SEEN not in request.POST:
        return
    fingerprints = request.POST.get(SEEN, "").split()
    news = [fact.news for fact in facts if fact.fingerprint not in fingerprints]
    if news:
        preface = gettext("Nothing was done, because something changed after you opened the page.")
        advice = gettext("If you still mean it, do it again.")
        raise Refusal(" ".join([preface, *news, advice]))


def shown(unbound: forms.Form) -> str:
    """A fingerprint of each stored value that the form shows."""
    stored = _as_posted(unbound)
    return " ".join(f"{name}:{_value_fingerprint(unbound, name, stored)}" for name in _value_fields(unbound))


def merge(unbound: forms.Form, posted: QueryDict) -> tuple[QueryDict, dict[str, str]]:
    """The post, with the current value in each field that its sender left alone.

    Also, for each field that both the sender and someone else have changed, the current value as text.
    """
    if SHOWN not in posted:
        return posted, {}
    fingerprints = dict(pair.rpartition(":")[::2] for pair in posted.get(SHOWN, "").split())
    stored = _as_posted(unbound)
    merged = posted.copy()
    conflicts = {}
    for name in _value_fields(unbound):
        current = _value_fingerprint(unbound, name, stored)
        sent = _value_fingerprint(unbound, name, posted)
        original = fingerprints.get(name, sent)  # The page may not have had this field.
        if current in (original, sent):
            continue
        inputs = _inputs(unbound, name)
        if sent == original:
            for input_name, text in inputs.items():
                merged[input_name] = text
        else:
            conflicts[name] = " ".join(inputs.values()).strip()
    return merged, conflicts


def report(form: forms.Form, conflicts: Mapping[str, str]) -> None:
    """The form keeps what was typed, and now carries the current fingerprints, so sending it again overrides."""
    for name, current in conflicts.items():
        if not current:
            message = gettext("Someone else emptied this after you opened the page. Save again to use yours.")
        else:
            message = gettext(
                "Someone else changed this to “%(value)s” after you opened the page. Save again to use yours."
            ) % {"value": Truncator(current).chars(QUOTED_CHARACTERS)}
        form.add_error(name, message)
        if len(current) > QUOTED_CHARACTERS:
            form[name].other_version = current  # type: ignore[attr-defined]


def _value_fields(form: forms.Form) -> list[str]:
    return [name for name, field in form.fields.items() if not isinstance(field, forms.FileField)]


def _as_posted(unbound: forms.Form) -> dict[str, str]:
    """What a browser would send if nobody touched the form."""
    return {key: text for name in _value_fields(unbound) for key, text in _inputs(unbound, name).items()}


def _inputs(unbound: forms.Form, name: str) -> dict[str, str]:
    field = unbound.fields[name]
    value = field.prepare_value(unbound.get_initial_for_field(field, name))
    widget = field.widget
    if not isinstance(widget, forms.MultiWidget):
        return {name: _text(widget, value)}
    parts = zip(widget.widgets_names, widget.widgets, widget.decompress(value) or [], strict=True)  # type: ignore[attr-defined]
    return {name + suffix: _text(part_widget, part) for suffix, part_widget, part in parts}


def _text(widget: forms.Widget, value: Any) -> str:
    if isinstance(widget, forms.CheckboxInput):
        return "on" if value else ""
    if isinstance(widget, forms.DateTimeInput):
        value = widget.format_value(value)
    return "" if value is None else str(value)


def _value_fingerprint(form: forms.Form, name: str, data: Mapping[str, Any]) -> str:
    """Values are compared as they are cleaned, since a browser changes line ends and drops zero seconds."""
    field = form.fields[name]
    value = field.widget.value_from_datadict(data, {}, name)
    try:
        value = field.clean(value)
    except forms.ValidationError:
        value = value or ""
    return _fingerprint(value)


def _fingerprint(value: object) -> str:
    return salted_hmac("fingerprint", repr(value), algorithm="sha256").hexdigest()[:12]
