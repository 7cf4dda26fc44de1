"""The real `bakeoff` command, in rounds whose names it cannot know."""

from tests import bakeoffs
from tests.system import spring
from tests.system.clients.test_client import Client
from tests.system.visitor import Visitor

ROUNDS = """
shape = "development"

[[round]]
slug = "development"
closes = "deadline"

[[round]]
slug = "test"
live_share = 0.5
"""


def test_it_takes_the_rounds_and_their_data_from_the_site(shared_site, unique_name, tmp_path):
    slug = unique_name
    shared_site.load(spring.write(tmp_path, slug=slug, more=ROUNDS))
    visitor = Visitor(shared_site.url, slug, spring.ENTRY, unique_name)
    client = Client(tmp_path, BAKEOFF_SITE=shared_site.url, BAKEOFF_TOKEN=visitor.token())
    (tmp_path / "development.txt").write_text(bakeoffs.DEVELOPMENT)
    (tmp_path / "test.txt").write_text(bakeoffs.run_text())

    submit = ["submit", slug, "--entry", spring.ENTRY, "--automatic", "--wait", "--round"]
    assert "no round practice. Its rounds are: development, test, post." in client.refusal(
        *submit, "practice", "development.txt"
    )
    assert "closed: f1 1.0000" in client.output(*submit, "Development", "development.txt")
    assert "closed: live f1 1.0000" in client.output(*submit, "TEST", "test.txt")
    status = client.output("status", slug)
    assert "Deadlines: development, " in status
    assert "the final score is held back" in status


SUBTASK = """
[[corpus]]
task = "ws"
slug = "web"
title = "Web"
truth = "truth.txt"

[[round]]
slug = "evaluation"
corpora = ["ws/news"]

[[round]]
slug = "later"
corpora = ["ws/web"]
opens = "test_release"
closes = "deadline"
"""


def test_no_file_is_sent_if_one_belongs_to_another_round(shared_site, unique_name, tmp_path):
    slug = unique_name
    shared_site.load(spring.write(tmp_path, slug=slug, more=SUBTASK))
    visitor = Visitor(shared_site.url, slug, [spring.ENTRY, "ws/web/closed"], unique_name)
    client = Client(tmp_path, BAKEOFF_SITE=shared_site.url, BAKEOFF_TOKEN=visitor.token())
    files = {
        "news_test_result_WS_C_a.txt": bakeoffs.run_text(),
        "web_test_result_WS_C_a.txt": bakeoffs.run_text(),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    refusal = client.refusal("submit", slug, *files, "--automatic", "--round", "evaluation")
    assert "ws/web is not in the round evaluation. Its rounds are: " in refusal
    assert "evaluation, 3 left" in client.output("status", slug)
