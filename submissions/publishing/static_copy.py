"""The public pages as plain files. The site's views write them for a visitor, so nothing hidden is in them."""

from collections import deque
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from django.conf import settings
from django.contrib.staticfiles import finders

from scoring import Refusal
from submissions.domain.background.jobs import Progress
from submissions.domain.rules.visibility import Viewer
from submissions.exchange.zips import Files
from submissions.models import Bakeoff
from submissions.publishing import copied_addresses, visits

NEEDS_A_SERVER = "form, .site nav, .languages, .next"  # A CSS selector.


def files(viewer: Viewer, site: str, progress: Progress) -> Files:
    if not (viewer.bakeoff.is_published and viewer.as_public().may_see_teams()):
        raise Refusal("The results are not public yet, so a copy of the public pages would have none.")
    crawler = _Crawler(viewer.bakeoff, site)
    while crawler.waiting:
        address = crawler.waiting.popleft()
        progress.expect(len(crawler.file_names) - progress.expected)
        progress.begin(f"Copying {address}")
        yield crawler.file_names[address], crawler.copy(address)
    for asset in sorted(crawler.assets):
        yield f"static/{asset}", Path(str(finders.find(asset))).read_bytes()


class _Crawler:
    """It starts at the bakeoff's front page, and queues each address that a copied page links to."""

    def __init__(self, bakeoff: Bakeoff, site: str) -> None:
        self.bakeoff = bakeoff
        self.site = site
        self.front_page = bakeoff.get_absolute_url()
        self.file_names = {self.front_page: "index.html"}
        self.waiting = deque([self.front_page])
        self.assets: set[str] = set()

    def copy(self, address: str) -> bytes:
        response = visits.get(self.site, address)
        content = response.getvalue()
        if not response["Content-Type"].startswith("text/html"):
            return content
        page = BeautifulSoup(content, "html.parser", from_encoding="utf-8")
        for element in page.select(NEEDS_A_SERVER):
            element.extract()
        for element in page.select("link[href], script[src]"):
            self._relink_asset(element)
        for link in page.select("a[href]"):
            self._relink(link, address)
        return page.encode()

    def _relink_asset(self, element: Tag) -> None:
        attribute = "href" if element.name == "link" else "src"
        asset = str(element[attribute]).removeprefix(str(settings.STATIC_URL))
        self.assets.add(asset)
        element[attribute] = f"static/{asset}"

    def _relink(self, link: Tag, here: str) -> None:
        """Point the link to a file of the copy. If there is none, a button goes, and another link becomes text."""
        href = str(link["href"])
        target = urlsplit(href)
        if target.scheme or target.netloc or href.startswith("#"):
            return
        path = urljoin(here, target.path) if target.path else here.partition("?")[0]
        file_name = self._file_for(path, target.query)
        if file_name:
            link["href"] = f"{file_name}#{target.fragment}" if target.fragment else file_name
        elif "button" in link.get_attribute_list("class"):
            link.extract()
        else:
            link.unwrap()

    def _file_for(self, path: str, query: str) -> str | None:
        """The name of an address's file, or None if it is not copied. A new address is queued."""
        if path == "/":
            path = self.front_page
        address = copied_addresses.find(self.bakeoff, path, query)
        if address is None:
            return None
        if address.url not in self.file_names:
            self.file_names[address.url] = address.file_name()
            self.waiting.append(address.url)
        return self.file_names[address.url]
