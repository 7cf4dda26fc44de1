"""What a web process prepares before its first visitor. In a crowd, each thread would do it all again."""

import gc
from pathlib import Path

from django.conf import settings
from django.template import engines
from django.urls import reverse
from django.utils import translation

VISITORS_TEMPLATES = ("*.html", "parts/**/*.html", "public/**/*.html")


def warm_up() -> None:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            reverse("home")  # It imports the views, and indexes their addresses for that language.
    for engine in engines.all():
        for folder in map(Path, engine.dirs):
            for pattern in VISITORS_TEMPLATES:
                for path in folder.glob(pattern):
                    engine.get_template(path.relative_to(folder).as_posix())
    gc.freeze()  # All this stays for good, and each full collection would stop every request to go through it.
