"""`bakeoff submit --answer` against a running site."""

import json

from tests import bakeoffs
from tests.system import spring
from tests.system.clients.test_client import PRACTICE, Client
from tests.system.visitor import Visitor

QUESTIONS = """
[[question]]
key = "lm"
text = "Does it use a language model?"
asked = "run"
kind = "yes_no"
required = true

[[question]]
key = "config"
text = "Its configuration"
asked = "run"
kind = "file"
"""


def test_the_client_lists_what_is_asked_and_sends_the_answers(shared_site, unique_name, tmp_path):
    shared_site.load(spring.write(tmp_path, slug=unique_name, more=QUESTIONS))
    visitor = Visitor(shared_site.url, unique_name, spring.ENTRY, unique_name)
    client = Client(tmp_path, BAKEOFF_SITE=shared_site.url, BAKEOFF_TOKEN=visitor.token())
    (tmp_path / "run.txt").write_text(bakeoffs.DEVELOPMENT)
    (tmp_path / "config.yml").write_text("layers: 2\n")
    submit = ["submit", unique_name, "run.txt", *PRACTICE]

    refusal = client.refusal(*submit)
    assert "--answer lm=yes|no\n      Does it use a language model? (required, private)" in refusal
    assert "--answer config=FILE" in refusal
    assert "received as" in client.output(*submit, "--answer", "lm=no", "--answer", "config=config.yml")
    status = json.loads(client.output("status", unique_name, "--json"))
    assert [answer["value"] for answer in status["answers"]] == ["no", "config.yml"]
    assert len(status["runs"]) == 1
