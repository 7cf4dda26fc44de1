"""What the site answers, unpacked so that it can be searched and compared."""

import io
import json
import re
import zipfile
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

ENCODINGS = ["utf-8", "gb18030", "cp950", "big5hkscs", "utf-16-le", "utf-16-be"]
FORM_TOKEN = re.compile(rb'(name="csrfmiddlewaretoken"\s+value=|data-csrf-token=)"\w*"')
TAG = re.compile(rb"<[^<>]*>")
SIGN_IN_OR_REGISTER = re.compile(r"/accounts/login/\?next=.*|/b/\w+/team/")


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[str, str]
    files: dict[str, bytes]  # The body under "", or each member of a zip under its path.

    @classmethod
    def of(cls, response):
        cookies = {f"Set-Cookie {name}": cookie.value for name, cookie in response.cookies.items()}
        return cls(response.status_code, dict(response.headers) | cookies, unpack(response.getvalue()))

    @classmethod
    def of_mail(cls, mail):
        return cls(200, {"To": mail.recipient, "Subject": mail.subject}, {"": mail.body.encode()})

    @property
    def is_refusal(self):
        if self.status == 302:
            return bool(SIGN_IN_OR_REGISTER.fullmatch(self.headers["Location"]))
        return self.status in (400, 401, 403, 404, 405) or "HX-Refresh" in self.headers

    def holds(self, words):
        """Those of the words that are anywhere in it, in any spelling."""
        headers_and_paths = "\n".join([*self.headers, *self.headers.values(), *self.files])
        held = set(_search(headers_and_paths.encode(), words))
        for content in self.files.values():
            held.update(_search(content, words))
        return held


def unpack(data, path=""):
    """The files of a zip, and of any zip within it. A form's token is blanked, since it is random."""
    if not data.startswith(b"PK\x03\x04"):
        return {path: FORM_TOKEN.sub(rb'\1""', data)}
    files = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            files |= unpack(archive.read(name), f"{path}/{name}")
    return files


@cache
def _spellings(word):
    escaped = [
        json.dumps(word)[1:-1].encode(),
        quote(word).encode(),
        word.encode("ascii", "xmlcharrefreplace"),
    ]
    encoded = [word.encode(encoding) for encoding in ENCODINGS]
    return {_plain(spelling) for spelling in escaped + encoded}


def _plain(data):
    """Without capitals or white space, since a template can break a line between any two words."""
    return data.lower().translate(None, b" \t\r\n")


@cache
def _search(data, words):
    without_tags = TAG.sub(b"", data)  # Pages put tags inside words, to mark a language or an error.
    text = _plain(data + without_tags)
    return [word for word in words if any(spelling in text for spelling in _spellings(word))]
