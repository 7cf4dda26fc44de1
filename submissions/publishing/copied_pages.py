"""One page of the static copy: a visitor's page, with its links turned to files and without what needs a server."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from selectolax.lexbor import LexborHTMLParser, LexborNode

from submissions.domain.results.analyses import read_ahead
from submissions.domain.rules.visibility import Viewer
from submissions.publishing import copied_addresses, visits

NEEDS_A_SERVER = ":is(form, .site nav, .next)"  # A CSS selector.
FRONT_PAGE_FILE = "index.html"
RUN_NUMBER = re.compile(r"(?:/runs/|[?&][ab]=)([0-9]{1,9})")
REMEMBERED_LINKS = 10_000


@dataclass(frozen=True)
class CopiedPage:
    content: bytes
    links: dict[str, str]  # The file's name of each address that it links to.
    assets: set[str]


class Copier:
    """All its pages have one visitor, so the bakeoff's corpora and rounds are fetched once."""

    def __init__(self, visitor: Viewer, site: str) -> None:
        visitor.fetch_listed_runs()
        self.visitor = visitor
        self.site = site
        self.front_page = visitor.bakeoff.get_absolute_url()
        self._target = lru_cache(REMEMBERED_LINKS)(self._find_target)

    def copy_all(self, addresses: list[str]) -> list[CopiedPage]:
        numbers = {int(number) for address in addresses for number in RUN_NUMBER.findall(address)}
        with read_ahead.of_runs(self.visitor.bakeoff, numbers):
            return list(map(self._copy, addresses))

    def _copy(self, address: str) -> CopiedPage:
        response = visits.get(self.visitor, self.site, address)
        content = response.getvalue()
        if not response["Content-Type"].startswith("text/html"):
            return CopiedPage(content, {}, set())
        page = LexborHTMLParser(content)
        for element in reversed(page.css(NEEDS_A_SERVER)):  # The inner ones first.
            element.decompose()
        assets = set(map(_relink_asset, page.css("link[href], script[src]")))
        targets = [self._relink(link, address) for link in page.css("a[href]")]
        return CopiedPage(str(page.html).encode(), dict(filter(None, targets)), assets)

    def _relink(self, link: LexborNode, here: str) -> tuple[str, str] | None:
        """Point the link to a file of the copy. If there is none, a button goes, and another link becomes text."""
        href = link.attrs["href"] or ""
        parts = urlsplit(href)
        if parts.scheme or parts.netloc or href.startswith("#"):
            return None
        path = parts.path or here.partition("?")[0]
        if not path.startswith("/") or "/." in path:  # Few links are relative, and joining takes long.
            path = urljoin(here, path)
        target = self._target(path, parts.query)
        if target:
            _, file_name = target
            link.attrs["href"] = f"{file_name}#{parts.fragment}" if parts.fragment else file_name
        elif "button" in (link.attrs.get("class") or "").split():
            link.decompose()
        else:
            link.unwrap(delete_empty=True)
        return target

    def _find_target(self, path: str, query: str) -> tuple[str, str] | None:
        """The address and its file's name, or None if it is not copied."""
        address = copied_addresses.find(self.visitor.bakeoff, self.front_page if path == "/" else path, query)
        if address is None:
            return None
        return address.url, FRONT_PAGE_FILE if address.url == self.front_page else address.file_name()


def _relink_asset(element: LexborNode) -> str:
    attribute = "href" if element.tag == "link" else "src"
    asset = str(element.attrs[attribute]).removeprefix(str(settings.STATIC_URL))
    element.attrs[attribute] = f"static/{asset}"
    return asset
