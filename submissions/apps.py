from django.apps import AppConfig
from django.utils.translation import gettext, ngettext

from scoring import messages


class SubmissionsConfig(AppConfig):
    name = "submissions"

    def ready(self) -> None:
        messages.translate_with(gettext, ngettext)
