"""Whatever a team writes stays text, in every format that the site gives out."""

import csv
import email
import email.policy
import io
import json
import re
import tomllib
from dataclasses import replace
from pathlib import PurePosixPath
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from django.core.mail import EmailMessage
from markdown_it import MarkdownIt

from submissions.models import Mail, Run
from tests.archives import zip_of
from tests.site.browser import WHITE_SPACE
from tests.site.conftest import work
from tests.site.leaks import corpora
from tests.site.leaks.roles import ORGANIZER, teams
from tests.site.leaks.routes import ALLAUTH, ROUTES
from tests.site.leaks.rows import API, B, get, post, send
from tests.site.leaks.world import World

# Each piece of markup is followed by "zq", so that it can be told from the site's own.
NAME = '=<zq>&zq;\\zq$zq%zq|zq*zq*\r\nBcc: zq\'" zq="}}{zq'
OTHER_NAME = "@zq =?utf-8?q?zq=0D=0AX?= [zq](zq) `zq`"
LINE = '+zq","=zq\t</text></title></pre><zq>]]>#zq_zq^zq~zq\u2028-zq ![zq](zq) <!--zq {{zq}}'
PROSE = (
    "-zq\r\n\r\n<script>zq</script>\n\n<img src=x zq=1>\n\n[zq](javascript:zq)\n\n# zq\n\n    zq\n\n1. zq\n\n"
    "|zq|\n|-|\n\n\\end{document}\\zq ^^5czq }\n@misc{zq,\n\x1b[0m\x0b\n\nzq\n===\n\n=zq"
)
FILE_NAME = "=zq\"; filename=zq.exe\r\nX-Zq: <zq>\u202e'%0A春.txt"
LABEL = "<zq>=zq"
LIVE_IN_LATEX = re.compile(r"(?<!\\)[$&%#_^~{]zq|\\zq|\^\^|[\x00-\x09\x0b-\x1f]")
NUMBER = re.compile(r"[-+]?[\d.]+(e-\d+)?")


def one_line(text):
    return " ".join(text.split())


def literally(text):
    return text.replace("{", "{{").replace("}", "}}")


@pytest.fixture
def hostile(clock):
    """The text goes in through the pages and the API, as a team would send it."""
    world = World(clock, ["label", "qa"])
    world.go_to("test_release")

    def do(role, row, status=302, **ids):
        row = replace(row, data={key: literally(value) for key, value in row.data.items()})
        assert world.ask(role, row, **ids).status == status, row

    details = {"affiliation": LINE, "description": PROSE, "paper_url": 'https://example.org/}\\zq{zq"<zq>%'}
    do("team", post(B + "/team/details/", teams(), save="", name=NAME, **details))
    do("team", post(B + "/team/details/", teams(), save="", name=NAME, paper_url="javascript:zq"), 400)
    do("other team", send("PATCH", API + "/team", teams(), name=OTHER_NAME, description=PROSE), 200)
    do("other team", post(B + "/entries/qa/birds/closed/terms", teams(), declare="", earlier_use=PROSE))

    # Only the member of an archive can have a line break in its name.
    run = "id,label\n" + "".join(f"{number},{LABEL}\n" for number in range(corpora.ITEMS))
    form = {"round": "evaluation", "automatic": "on", "declaration": PROSE}
    entry, client = "/b/spring/entries/label/birds/closed/", world.client("team")
    for files, address in [({FILE_NAME: run}, entry), ({FILE_NAME: run, "b": run}, "/b/spring/upload/")]:
        file = io.BytesIO(zip_of(files))
        assert client.post(address, form | {"upload": "", "file": file}).status_code == 302
    sent = Run.objects.latest("pk")
    world.ids_by_task["label"]["run"], world.ids["upload"] = sent.pk, sent.entry.team.uploads.latest("pk").pk

    do("organizer", post(B + "/organize/runs/{second}/", ORGANIZER, disqualify="", reason=LINE))
    settings = {
        "title": "Spring",
        "description": "A call.",
        "tracks": "closed, open",
        "approve_by_hand": "on",
    }
    do("organizer", post(B + "/organize/settings/", ORGANIZER, save="", **settings))
    for role, name in {"stranger": f"{NAME} 2", "other organizer": f"{OTHER_NAME} 2"}.items():
        do(role, post(B + "/team/", teams(), enter="", name=name, affiliation=LINE))
    work()
    world.go_to("deadline")
    world.go_to("truth_release")
    return world


def check_html(text):
    page = BeautifulSoup(text, "html.parser")
    for element in page.find_all():
        assert "zq" not in " ".join([element.name, *element.attrs]), element
        assert not element.get("href", "").startswith("javascript"), element
    assert not [own for own in page.select("script, style, img") if "zq" in str(own)]
    return WHITE_SPACE.sub(" ", page.get_text())


def check_svg(text):
    drawing = ElementTree.fromstring(text)
    check_html(text)
    return "".join(drawing.itertext())


def check_csv(text):
    rows = list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
    assert len(set(map(len, rows))) == 1
    cells = [cell for row in rows for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*[-+=@]", cell) and not NUMBER.fullmatch(cell)]
    return "\n".join(cells)


def check_markdown(text):
    page = BeautifulSoup(MarkdownIt().enable(["table", "strikethrough"]).render(text), "html.parser")
    for string in page.find_all(string=re.compile("zq")):
        assert string.parent.name in ("p", "td", "h3"), string.parent
        assert {own.name for own in string.parents}.isdisjoint(["li", "blockquote"]), string.parent
    assert not page.select("a")
    return check_html(str(page))


def check_latex(text):
    assert not LIVE_IN_LATEX.findall(text)
    depth = 0
    for brace in re.findall("[{}]", text):
        depth += 1 if brace == "{" else -1
        assert depth >= 0
    assert depth == 0
    return text


def check_bibtex(text):
    """Each field is on a line of its own. An address is not typeset, so it only must not end its field."""
    for line in filter(None, text.splitlines()):
        if not re.fullmatch(r"@misc\{spring[\w-]*,|\}|  url = \{[^{}\\\s]*\},", line):
            check_latex(re.fullmatch(r"  (?:author|title|year|note) = \{(.*)\},", line)[1])
    return text


CHECKS = {
    ".html": check_html,
    ".svg": check_svg,
    ".csv": check_csv,
    ".md": check_markdown,
    ".tex": check_latex,
    ".bib": check_bibtex,
    ".json": lambda text: str(json.loads(text)),
    ".toml": lambda text: str(tomllib.loads(text)),
}


def test_it_stays_text_in_pages_exports_and_headers(hostile):
    hostile.ids |= {kind: hostile.export(kind) for kind in ("archive", "report")}
    rows = [row for row in ROUTES if row not in ALLAUTH and hostile.stage in row.stages]
    rows.append(get(B + "/organize/teams/1/", ORGANIZER))
    shown = dict.fromkeys(CHECKS, "")
    for row in rows:
        role = next((role for role in ("team", "organizer") if (role, hostile.stage) in row.who), None)
        answer = hostile.ask(role or "visitor", row)
        assert not [name for name, value in answer.headers.items() if "zq" in name.lower() or "\n" in value]
        for path, data in answer.files.items():
            assert "zq" not in path
            kind = "." + re.split("[/;]", answer.headers["Content-Type"])[1]
            suffix = PurePosixPath(path).suffix if path else kind
            if suffix in CHECKS and b"zq" in data:
                shown[suffix] += CHECKS[suffix](data.decode())
            if suffix == ".html" and b"@misc{spring" in data:
                shown[".bib"] += check_bibtex(BeautifulSoup(data, "html.parser").select("pre.box")[0].text)

    for suffix in (".html", ".csv", ".md"):
        assert all(one_line(text) in shown[suffix] for text in (NAME, OTHER_NAME, LINE)), suffix
    assert all(text in shown[".html"] for text in ("<script>zq</script>", LABEL, "filename=zq.exe"))
    assert all(one_line(text) in shown[".md"] for text in PROSE.replace("\r", "").split("\n\n"))
    assert NAME[:20] in shown[".svg"]
    assert all(r"=\textless{}zq\textgreater{}\&zq;" in shown[suffix] for suffix in (".tex", ".bib"))

    for address in (B + "/runs/{run}/file", API + "/runs/{run}/file"):
        headers = hostile.ask("organizer", get(address, ORGANIZER)).headers
        parsed = email.message_from_string(f"Content-Disposition: {headers['Content-Disposition']}")
        assert parsed.get_content_disposition() == "attachment"
        assert parsed.get_filename() == re.sub("[\r\n\u202e]", "", FILE_NAME)


def test_it_stays_text_in_mail(hostile):
    mails = [mail for mail in Mail.objects.all() if "zq" in mail.subject + mail.body]
    for mail in mails:
        sent = EmailMessage(mail.subject, mail.body, to=[mail.recipient]).message().as_bytes()
        received = email.message_from_bytes(sent, policy=email.policy.default)
        assert (received["Subject"], received["Bcc"]) == (mail.subject, None)
        assert received.get_content_type() == "text/plain"
        assert not re.search("^(Bcc|X-Zq)|&lt;|\u202e", mail.body, re.MULTILINE)

    assert all(any(text in mail.subject for mail in mails) for text in (one_line(NAME), "zq=0D=0AX"))
    assert all(any(text in mail.body for mail in mails) for text in (one_line(LINE), "filename=zq.exe"))
