"""The public pages as plain files. They come from the very views, asked by a visitor, so nothing hidden is in them."""

import hashlib
from collections import deque
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, QueryDict
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.text import slugify

from scoring import Refusal
from submissions.domain.background.jobs import Progress
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.zips import Files
from submissions.models import GuidelinesFile

PAGES = {"bakeoff", "rules", "page", "news", "teams", "corpus", "results", "overview", "run", "compare"}
SUFFIXES = {"api:results": ".json", "guidelines": "", **dict.fromkeys(PAGES, ".html")}
NEEDS_A_SERVER = "form, .site nav, .languages, .next"


class _Visit(HttpRequest):
    def __init__(self, address: str, site: str) -> None:
        super().__init__()
        path, _, query = address.partition("?")
        self.method, self.user, self.origin = "GET", AnonymousUser(), urlsplit(site)
        self.path = self.path_info = unquote(path)
        self.GET, self.resolver_match = QueryDict(query), resolve(self.path)

    def get_host(self) -> str:
        return self.origin.netloc

    def _get_scheme(self) -> str:
        return self.origin.scheme


class _Copy:
    def __init__(self, viewer: Viewer, site: str) -> None:
        self.bakeoff, self.site, self.home = viewer.bakeoff, site, viewer.bakeoff.get_absolute_url()
        self.names, self.waiting = {self.home: "index.html"}, deque([self.home])
        self.assets: set[str] = set()

    def fetch(self, address: str) -> bytes:
        visit = _Visit(address, self.site)
        assert visit.resolver_match
        view, args, kwargs = visit.resolver_match
        try:
            response = view(visit, *args, **kwargs)
        except Http404:  # A link in an organizer's own text may lead nowhere.
            response = render(visit, "404.html")
        content: bytes = response.getvalue()
        is_page = response["Content-Type"].startswith("text/html")
        return self._relinked(content, address) if is_page else content

    def _relinked(self, content: bytes, here: str) -> bytes:
        page = BeautifulSoup(content, "html.parser", from_encoding="utf-8")
        for element in page.select(NEEDS_A_SERVER):
            element.extract()
        for element in page.select("link[href], script[src]"):
            attribute = "href" if element.name == "link" else "src"
            self.assets.add(asset := str(element[attribute]).removeprefix(str(settings.STATIC_URL)))
            element[attribute] = f"static/{asset}"
        for link in page.select("a[href]"):
            target = urlsplit(str(link["href"]))
            if target.scheme or target.netloc or str(link["href"]).startswith("#"):
                continue
            if name := self._name(
                urljoin(here, target.path) if target.path else here.partition("?")[0], target.query
            ):
                link["href"] = name + f"#{target.fragment}" * bool(target.fragment)
            elif "button" in link.get_attribute_list("class"):
                link.extract()
            else:
                link.unwrap()
        return page.encode()

    def _name(self, path: str, query: str) -> str | None:
        """The file for an address, which is queued if it is new. None if the copy cannot have it."""
        path, parameters = self.home if path == "/" else path, dict(parse_qsl(query))
        try:
            match = resolve(unquote(path))
        except Resolver404:
            return None
        if (
            match.view_name not in SUFFIXES
            or match.kwargs["slug"] != self.bakeoff.slug
            or "sort" in parameters
        ):
            return None
        kept = {
            key: value
            for key, value in parameters.items()
            if (key, value) not in (("round", "evaluation"), ("page", "1"))
        }
        address = f"{path}?{urlencode(sorted(kept.items()))}".removesuffix("?")
        if address not in self.names:
            suffix = ".csv" if kept.get("format") == "csv" else SUFFIXES[match.view_name]
            if match.view_name == "guidelines":
                place = {"corpus__task": match.kwargs["task"], "corpus__slug": match.kwargs["corpus"]}
                file = GuidelinesFile.objects.filter(corpus__bakeoff=self.bakeoff, **place).first()
                suffix = "." + slugify(PurePosixPath(file.file_name).suffix) if file else ""
            words = slugify(" ".join(map(str, [match.url_name, *list(match.kwargs.values())[1:]])))
            is_plain = not kept and match.view_name != "page"
            mark = "" if is_plain else f"-{hashlib.sha256(address.encode()).hexdigest()[:10]}"
            self.names[address] = f"{words}{mark}{suffix}"
            self.waiting.append(address)
        return self.names[address]


def files(viewer: Viewer, site: str, progress: Progress) -> Files:
    if not (viewer.bakeoff.is_published and viewer.as_public().may_see_teams()):
        raise Refusal("The results are not public yet, so a copy of the public pages would have none.")
    copy = _Copy(viewer, site)
    while copy.waiting:
        address = copy.waiting.popleft()
        progress.expect(len(copy.names) - progress.expected)
        progress.begin(f"Copying {address}")
        yield copy.names[address], copy.fetch(address)
    for asset in sorted(copy.assets):
        yield f"static/{asset}", Path(str(finders.find(asset))).read_bytes()
