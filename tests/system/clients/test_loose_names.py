"""`bakeoff submit` with names outside the convention."""

import httpx

from tests import bakeoffs
from tests.system import spring
from tests.system.clients.test_client import Client
from tests.system.visitor import Visitor

TAGGED = "春天\tNOUN\n来\tVERB\n"
SECOND_TASK = '[[corpus]]\ntask = "pos"\nslug = "news"\ntitle = "Tags"\ntruth = "../tagged.txt"\n'


def test_a_folder_names_the_corpus_and_the_content_settles_the_task(shared_site, unique_name, tmp_path):
    (tmp_path / "tagged.txt").write_text(TAGGED)
    shared_site.load(spring.write(tmp_path, slug=unique_name, more=SECOND_TASK))
    token = Visitor(shared_site.url, unique_name, spring.ENTRY, unique_name).token()
    entries = f"{shared_site.url}/api/v1/bakeoffs/{unique_name}/entries"
    httpx.put(f"{entries}/pos/news/closed", headers={"Authorization": f"Bearer {token}"}).raise_for_status()
    (tmp_path / "news").mkdir()
    (tmp_path / "news/answer.txt").write_text(bakeoffs.run_text())
    (tmp_path / "pred_NEWS.tsv").write_text(TAGGED)
    client = Client(tmp_path)
    client.run("login", shared_site.url, "--token", token)

    submit = ["submit", unique_name, "--round", "evaluation", "--automatic"]
    first, second = client.output(*submit, "news/answer.txt", "pred_NEWS.tsv").splitlines()[:2]
    assert "run a of ws/news/closed" in first
    assert "run a of pos/news/closed" in second
    assert "Give --entry" in client.refusal(*submit, "tagged.txt")
