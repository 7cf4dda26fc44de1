"""Whatever a team writes stays text, in every format that the site gives out."""

import email
import email.policy
import io
import re
from dataclasses import replace
from pathlib import PurePosixPath

import pytest
from bs4 import BeautifulSoup
from django.core.mail import EmailMessage

from submissions.models import Corpus, Mail, Run
from tests.archives import zip_of
from tests.site.leaks import corpora
from tests.site.leaks.formats import (
    CHECKS,
    check_bibtex,
)
from tests.site.leaks.permissions.endpoints import API, BAKEOFF, at_stage, get, post, send
from tests.site.leaks.permissions.roles import ORGANIZER, teams
from tests.site.leaks.permissions.routes import ALLAUTH, ROUTES
from tests.site.leaks.world import World
from tests.site.steps import work

# Each piece of markup is followed by "zq", so that it can be told from the site's own.
NAME = '=<zq>&zq;\\zq$zq%zq|zq*zq*\r\nBcc: zq\'" zq="}}{zq'
OTHER_NAME = "@zq =?utf-8?q?zq=0D=0AX?= [zq](zq) `zq`"
LINE = '+zq","=zq\t</text></title></pre><zq>]]>#zq_zq^zq~zq\u2028-zq ![zq](zq) <!--zq {{zq}}'
# A team's description is Markdown, so its headings, lists and tables are meant to take effect.
DESCRIPTION = (
    "-zq\r\n\r\n<script>zq</script>\n\n<img src=x zq=1>\n\n[zq](javascript:zq)\n\n"
    "\\end{document}\\zq ^^5czq }\n@misc{zq,\n\x1b[0m\x0b\n\n=zq"
)
PROSE = f"{DESCRIPTION}\n\n# zq\n\n    zq\n\n1. zq\n\n|zq|\n|-|\n\nzq\n==="
FILE_NAME = "=zq\"; filename=zq.exe\r\nX-Zq: <zq>\u202e'%0A春.txt"
LABEL = "<zq>=zq"


def one_line(text):
    return " ".join(text.split())


def literally(text):
    """Braces are doubled, so that `World.ask` does not take them for ids."""
    return text.replace("{", "{{").replace("}", "}}")


@pytest.fixture
def hostile(clock):
    """The text goes in through the pages and the API, as a team would send it."""
    world = World(clock, ["label", "qa"])
    world.go_to("test_release")
    describe_teams(world)
    upload_runs(world)
    answer_questions(world)
    submit(
        world, "organizer", post(BAKEOFF + "/organize/runs/{second}/", ORGANIZER, disqualify="", reason=LINE)
    )
    submit(
        world, "organizer", post(BAKEOFF + "/organize/teams/", ORGANIZER, exclude="", teams="1", note=LINE)
    )
    ask_and_publish(world)
    ask_for_approval(world)
    work()
    world.go_to("deadline")
    world.go_to("truth_release")
    return world


def submit(world, role, endpoint, status=302):
    data = {key: literally(value) for key, value in endpoint.data.items()}
    assert world.ask(role, replace(endpoint, data=data)).status == status, endpoint


def describe_teams(world):
    page = BAKEOFF + "/team/details/"
    details = {
        "affiliation": LINE,
        "description": DESCRIPTION,
        "paper_url": 'https://example.org/}\\zq{zq"<zq>%',
    }
    submit(world, "team", post(page, teams(), save="", name=NAME, **details))
    submit(world, "team", post(page, teams(), save="", name=NAME, paper_url="javascript:zq"), 400)
    submit(
        world,
        "other team",
        send("PATCH", API + "/team", teams(), name=OTHER_NAME, description=DESCRIPTION),
        200,
    )
    terms = BAKEOFF + "/entries/qa/birds/closed/terms"
    submit(world, "other team", post(terms, teams(), declare="", earlier_use=PROSE))


def upload_runs(world):
    """They go in zips, since only the member of an archive can have a line break in its name."""
    usual = Corpus.objects.get(task="label").edition("test").answer_set[0]
    labels = [usual if number % 3 else LABEL for number in range(corpora.ITEMS)]
    text = "id,label\n" + "".join(f"{number},{label}\n" for number, label in enumerate(labels))
    form = {"round": "evaluation", "automatic": "on", "declaration": PROSE, "upload": ""}
    files_by_page = {
        "/b/spring/entries/label/birds/closed/": {FILE_NAME: text},
        "/b/spring/upload/": {FILE_NAME: text, "b": text},
    }
    for page, files in files_by_page.items():
        response = world.client("team").post(page, form | {"file": io.BytesIO(zip_of(files))})
        assert response.status_code == 302
    run = Run.objects.latest("pk")
    world.ids_by_task["label"]["run"] = run.pk
    world.ids["upload"] = run.entry.team.uploads.latest("pk").pk


def answer_questions(world):
    for_team = {"answer-motto": PROSE, "keep-signed": "on"}
    submit(world, "team", post(BAKEOFF + "/team/answers/registration/", teams(), save="", **for_team))
    submit(world, "team", post(API + "/runs/{run}/answers", teams(), **{"answer-model": LINE}), 200)


def ask_and_publish(world):
    """An organizer may publish a question as the team wrote it."""
    submit(world, "team", post(BAKEOFF + "/team/inquiries/", teams(), ask="", text=PROSE))
    world.ids["inquiry"] = world.bakeoff.inquiries.latest("pk").pk
    answer = {"answer": "Yes.", "readers": "everyone", "public_text": PROSE, "is_mailed_to_all": "on"}
    submit(world, "organizer", post(BAKEOFF + "/organize/inquiries/{inquiry}/", ORGANIZER, save="", **answer))


def ask_for_approval(world):
    """Organizers get mail with the name and the affiliation of each team that waits."""
    settings = {
        "title": "Spring",
        "description": "A call.",
        "tracks": "closed, open",
        "approve_by_hand": "on",
    }
    submit(world, "organizer", post(BAKEOFF + "/organize/settings/", ORGANIZER, save="", **settings))
    for role, name in {"stranger": f"{NAME} 2", "other organizer": f"{OTHER_NAME} 2"}.items():
        submit(world, role, post(BAKEOFF + "/team/", teams(), enter="", name=name, affiliation=LINE))


def every_answer(world):
    """Each route as the team sees it, or else as an organizer does."""
    endpoints = [endpoint for endpoint in at_stage(ROUTES, world.stage) if endpoint not in ALLAUTH]
    endpoints.append(get(BAKEOFF + "/organize/teams/1/", ORGANIZER))
    for endpoint in endpoints:
        allowed = (role for role in ("team", "organizer") if endpoint.allows(role, world.stage))
        yield world.ask(next(allowed, "visitor"), endpoint)


def suffix_of(answer, path):
    if path:
        return PurePosixPath(path).suffix
    subtype = re.split("[/;]", answer.headers["Content-Type"])[1]
    return f".{subtype}"


def test_it_stays_text_in_pages_exports_and_headers(hostile):
    hostile.ids |= {kind: hostile.export(kind) for kind in ("archive", "report")}
    shown = dict.fromkeys(CHECKS, "")
    for answer in every_answer(hostile):
        for name, value in answer.headers.items():
            assert "zq" not in name.lower()
            assert "\n" not in value
        for path, data in answer.files.items():
            assert "zq" not in path
            suffix = suffix_of(answer, path)
            if suffix in CHECKS and b"zq" in data:
                shown[suffix] += CHECKS[suffix](data.decode())
            if suffix == ".html" and b"@misc{spring" in data:
                citation = BeautifulSoup(data, "html.parser").select_one("pre.box")
                shown[".bib"] += check_bibtex(citation.text)

    for suffix in (".html", ".csv", ".md"):
        for text in (NAME, OTHER_NAME, LINE):
            assert one_line(text) in shown[suffix], suffix
    for text in ("<script>zq</script>", LABEL, "filename=zq.exe"):
        assert text in shown[".html"]
    for paragraph in PROSE.replace("\r", "").split("\n\n"):
        assert one_line(paragraph) in shown[".md"]
    assert NAME[:20] in shown[".svg"]
    for suffix in (".tex", ".bib"):
        assert r"=\textless{}zq\textgreater{}\&zq;" in shown[suffix]

    for address in (BAKEOFF + "/runs/{run}/file", API + "/runs/{run}/file"):
        headers = hostile.ask("organizer", get(address, ORGANIZER)).headers
        parsed = email.message_from_string(f"Content-Disposition: {headers['Content-Disposition']}")
        assert parsed.get_content_disposition() == "attachment"
        assert parsed.get_filename() == re.sub("[\r\n\u202e]", "", FILE_NAME)


def test_it_stays_text_in_mail(hostile):
    mails = [mail for mail in Mail.objects.all() if "zq" in mail.subject + mail.body]
    for mail in mails:
        sent = EmailMessage(mail.subject, mail.body, to=[mail.recipient]).message().as_bytes()
        received = email.message_from_bytes(sent, policy=email.policy.default)
        assert received["Subject"] == mail.subject
        assert received["Bcc"] is None
        assert received.get_content_type() == "text/plain"
        assert not re.search("^(Bcc|X-Zq)|&lt;|\u202e", mail.body, re.MULTILINE)

    for text in (one_line(NAME), "zq=0D=0AX"):
        assert any(text in mail.subject for mail in mails), text
    for text in (one_line(LINE), "filename=zq.exe"):
        assert any(text in mail.body for mail in mails), text
