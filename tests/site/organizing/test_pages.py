import pytest

from submissions.models import Page
from tests.site.browser import among

RULES = "/b/spring/organize/rules/"


def rules(organizer, client, text):
    organizer.do(RULES, "save", rules=text)
    return client.get("/b/spring/rules/").text.partition('<div class="prose">')[2]


def test_markdown_becomes_a_page(organizer, client):
    page = rules(
        organizer, client, "# 规则\n\n- **One** [link](https://example.org)\n\n| a | b |\n|-|-:|\n| 1 | 2 |"
    )
    for part in (
        '<h2><span lang="zh">规则</span></h2>',
        "<strong>One</strong>",
        "<td>2</td>",
        '"https://example.org"',
    ):
        assert part in page


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[x](javascript:alert(1))",
        "[x](data:image/png;base64,AAAA)",
        "![x](https://example.org/track.png)",
        '[x](https://example.org "a\\" onclick=\\"alert(1)")',
    ],
)
def test_markdown_can_run_and_load_nothing(organizer, client, text):
    page = rules(organizer, client, text)
    assert page
    assert among(page, "<script", "<img", 'href="javascript', 'href="data', 'onclick="') == []


def test_a_page_keeps_its_address_when_it_is_renamed(organizer, client):
    address = organizer.do(RULES, "add", title="常见问题 FAQ", body="Ask.").request["PATH_INFO"]
    assert "Choose another title" in organizer.do(RULES, "add", title="常见问题 faq", body="Again.").text
    edit = f"/b/spring/organize/pages/{Page.objects.get().pk}/"
    organizer.do(edit, "save", title="Questions", body="Do ask.")
    assert address.endswith("-faq/")
    assert "Do ask." in client.get("/b/spring/pages/常见问题-faq/").text
    assert ">Questions</a>" in client.get("/b/spring/").text
    organizer.do(edit, "delete")
    assert client.get("/b/spring/pages/常见问题-faq/").status_code == 404


def test_loading_again_keeps_what_was_written_on_the_site(organizer, client, load):
    rules(organizer, client, "Be fair.")
    load()
    assert "Be fair." in client.get("/b/spring/rules/").text
