"""The `bakeoff` command, when the site has lost a file."""

import hashlib

from tests.system import spring
from tests.system.clients.test_client import Client
from tests.system.visitor import Visitor

ENTRY = "mt/news/closed"


def test_a_lost_input_is_named_at_once_and_stops_no_run(shared_site, unique_name, tmp_path):
    # No other bakeoff of the shared site has these bytes, and the site cannot derive them again.
    source = f"Das Haus {unique_name} ist klein.\nDer Hund schläft.\n"
    corpus = {"task": "mt", "language": "en", "input": "source.txt"}
    corpus |= dict.fromkeys(["encoding", "training", "development"])
    manifest = spring.write(
        tmp_path, slug=unique_name, truth="The house is small.\nThe dog sleeps.\n", corpus=corpus
    )
    manifest.with_name("source.txt").write_text(source)
    shared_site.load(manifest)
    visitor = Visitor(shared_site.url, unique_name, ENTRY, unique_name)
    client = Client(tmp_path, BAKEOFF_SITE=shared_site.url, BAKEOFF_TOKEN=visitor.token())
    stored = shared_site.folder / "data/files" / hashlib.sha256(source.encode()).hexdigest()
    stored.unlink()

    download = client.run("download", unique_name, "--to", "got", succeeds=False)
    assert "news-mt-test-input.txt: A file that this needs is lost or damaged" in download.stderr
    assert "Trying again" not in download.stderr

    (tmp_path / "run.txt").write_text("The house is tiny.\nThe dog sleeps.\n")
    submit = ["submit", unique_name, "run.txt", "--entry", ENTRY, "--round", "evaluation", "--automatic"]
    assert "received as" in client.output(*submit)
    stored.write_text(source)
