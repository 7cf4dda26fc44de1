"""The command that installs the site's scorer and client."""

from typing import Any

from django import template
from django.urls import reverse

from submissions.exchange.client import installing, wheel
from submissions.models import Corpus

register = template.Library()


@register.inclusion_tag("parts/install.html", takes_context=True)
def install_command(context: template.Context, corpus: Corpus | None = None) -> dict[str, Any]:
    address = context["request"].build_absolute_uri(reverse("client", args=[wheel.file_name()]))
    return {
        "command": installing.command(address, corpus),
        "task_package": corpus and installing.task_package(corpus),
    }
