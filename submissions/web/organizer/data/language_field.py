"""The menu of languages."""

from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from scoring import languages
from submissions.web.fields import SingleLineField, validating

LONGEST_CODE = 35


class _LanguageSelect(forms.Select):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        # Django would render a template for each of the hundreds of options.
        names = {"": "Not stated"} | dict(languages.choices())
        chosen = value or ""
        if chosen not in names:
            known_name = languages.name_of(chosen)
            names = {chosen: chosen if known_name == chosen else f"{known_name} ({chosen})"} | names
        options = ((code, " selected" if code == chosen else "", title) for code, title in names.items())
        option_tags = format_html_join("", '<option value="{}"{}>{}</option>', options)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), option_tags)


class LanguageField(SingleLineField):
    """Takes a code or a name, in the list or not, and cleans to the code."""

    def __init__(self, *, is_menu: bool, **options: Any) -> None:
        widget = _LanguageSelect if is_menu else forms.TextInput
        super().__init__(widget=widget, required=False, max_length=LONGEST_CODE, **options)

    def to_python(self, value: Any) -> str:
        typed = super().to_python(value)
        if typed == self.initial:  # An untouched form must change nothing.
            return typed
        with validating():
            return languages.code_of(typed)
