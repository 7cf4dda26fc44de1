"""Which addresses the static copy holds, and what their files are called."""

import hashlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, unquote, urlencode

from django.urls import Resolver404, ResolverMatch, resolve
from django.utils.text import slugify

from submissions.models import Answer, Bakeoff, GuidelinesFile

TABLES = {"results", "board", "by_corpus", "moves"}
PAGES = TABLES | {
    "bakeoff",
    "rules",
    "page",
    "news",
    "answers",
    "teams",
    "team_results",
    "corpus",
    "overview",
    "run",
    "compare",
}
COPIED_VIEWS = PAGES | {f"api:{table}" for table in TABLES} | {"guidelines", "answer_file"}
# A web host would run a team's HTML or SVG as a page of the copy, so any other file ends in .bin.
HARMLESS_SUFFIXES = {".pdf", ".txt", ".csv", ".json", ".zip", ".gz", ".png", ".jpg"}


@dataclass(frozen=True)
class Address:
    bakeoff: Bakeoff
    route: ResolverMatch
    path: str
    parameters: dict[str, str]

    @property
    def url(self) -> str:
        """The same for all links to one page."""
        query = urlencode(sorted(self.parameters.items()))
        return f"{self.path}?{query}" if query else self.path

    def file_name(self) -> str:
        arguments = [str(value) for name, value in self.route.kwargs.items() if name != "slug"]
        stem = slugify(" ".join([str(self.route.url_name), *arguments]))
        # The stem says nothing of the parameters, and loses the Chinese of an organizer's page.
        if self.parameters or self.route.view_name == "page":
            stem += "-" + hashlib.sha256(self.url.encode()).hexdigest()[:10]
        return stem + self._suffix()

    def _suffix(self) -> str:
        if self.route.view_name == "guidelines":
            return self._guidelines_suffix()
        if self.route.view_name == "answer_file":
            return self._answer_suffix()
        if self.parameters.get("format") == "csv":
            return ".csv"
        return ".html" if self.route.view_name in PAGES else ".json"

    def _answer_suffix(self) -> str:
        answer = Answer.objects.filter(pk=self.route.kwargs["number"]).first()
        suffix = PurePosixPath(answer.value).suffix.lower() if answer else ""
        return suffix if suffix in HARMLESS_SUFFIXES else ".bin"

    def _guidelines_suffix(self) -> str:
        file = GuidelinesFile.objects.filter(
            corpus__bakeoff=self.bakeoff,
            corpus__task=self.route.kwargs["task"],
            corpus__slug=self.route.kwargs["corpus"],
        ).first()
        if file is None:
            return ""
        return "." + slugify(PurePosixPath(file.file_name).suffix)


def find(bakeoff: Bakeoff, path: str, query: str) -> Address | None:
    """None for what is not copied: other bakeoffs, pages that need a server, and other orders of a table."""
    try:
        route = resolve(unquote(path))
    except Resolver404:
        return None
    if route.view_name not in COPIED_VIEWS or route.kwargs["slug"] != bakeoff.slug:
        return None
    parameters = dict(parse_qsl(query))
    if "sort" in parameters:
        return None
    # Each answer with each other filter would be too many pages.
    if "answer" in parameters and parameters.keys() & {"primary", "post", "all_tracks"}:
        return None
    # So would each choice of columns with each filter.
    if "columns" in parameters and parameters.keys() & {"primary", "post", "all_tracks", "answer"}:
        return None
    official = bakeoff.official_rounds
    defaults = {"page": "1", "round": official[0].slug if len(official) == 1 else None}
    needed = {name: value for name, value in parameters.items() if value != defaults.get(name)}
    return Address(bakeoff, route, path, needed)
