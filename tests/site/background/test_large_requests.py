"""Which requests the web process leaves to a child, and what becomes of them there."""

import errno
import gzip
import io
import os
import sys

import pytest

from submissions.domain.background.children import Child, ChildLost
from submissions.models import Corpus, EditionFile, Role, Run
from submissions.web.large_requests import handler, sorting
from submissions.web.large_requests.sorting import LARGE_BYTES, Lane

ENTRY = "/b/spring/entries/ws/news/closed/"
API_ENTRY = "/api/v1/bakeoffs/spring/entries/ws/news/closed/checks"
CORPUS = "/b/spring/organize/corpora/ws/news/"
PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="run"\r\n\r\n'


def lane(path, body=b"text", method="POST"):
    return sorting.lane_for({"PATH_INFO": path, "REQUEST_METHOD": method, "HTTP_COOKIE": "a=b"}, body)


def test_a_body_that_is_large_or_may_grow_goes_to_a_child(bakeoff):
    bodies = [
        b"a" * (LARGE_BYTES + 1),
        PART + gzip.compress(b"a"),
        PART + b"PK\3\4",
        b"--b\r\nContent-Transfer-Encoding: base64\r\n\r\nUEsD",
        b"a=b&held-file=1",
        b"held-file=1",
        b'--b\r\nContent-Disposition: form-data; name="held-file"\r\n\r\n1',
        PART + b"run.txt".ljust(257, b"\0") + b"ustar\0",
    ]
    paths = {ENTRY: Lane.RUNS, API_ENTRY: Lane.RUNS, CORPUS: Lane.OTHERS, "/new/": Lane.OTHERS}
    for path, expected in paths.items():
        assert lane(path, PART + b"a run") is None
        assert {lane(path, body) for body in bodies} == {expected}
    assert sorting.lane_for({"PATH_INFO": ENTRY, "REQUEST_METHOD": "POST"}, bodies[0]) is None


def test_a_small_form_goes_to_a_child_where_it_may_read_a_large_file(ann):
    def lanes():
        return [lane(ENTRY), lane(CORPUS), lane("/b/spring/team/"), lane(ENTRY, method="GET")]

    ann.submit()
    assert lanes() == [None] * 4
    EditionFile.objects.filter(role=Role.TRUTH).update(size=3 * LARGE_BYTES)
    assert lanes() == [None, Lane.OTHERS, None, None]
    EditionFile.objects.filter(role=Role.INPUT).update(size=3 * LARGE_BYTES)
    assert lanes() == [Lane.RUNS, Lane.OTHERS, None, None]
    EditionFile.objects.update(size=1)
    Run.objects.update(size=3 * LARGE_BYTES)
    assert lanes() == [Lane.RUNS, Lane.OTHERS, None, None]


def test_a_download_that_is_made_of_whole_files_goes_to_a_child(bakeoff):
    with_scorer = [
        "/b/spring/data/ws/news/kit.zip",
        "/b/spring/team/data.zip",
        "/api/v1/bakeoffs/spring/corpora/ws/news/kit",
        CORPUS,
    ]
    assert lane(f"{CORPUS}items.csv", method="GET") == Lane.OTHERS
    assert {lane(path, method="GET") for path in with_scorer} == {None}
    Corpus.objects.update(share_scorer=True)
    assert {lane(path, method="GET") for path in with_scorer} == {Lane.OTHERS}


@pytest.mark.parametrize(("path", "kind"), [(ENTRY, "text/html"), (API_ENTRY, "application/json")])
@pytest.mark.parametrize(
    ("error", "status"), [(ChildLost(), 500), (OSError(errno.ENOSPC, "No space left"), 507)]
)
def test_a_failed_child_gives_the_usual_error(db, monkeypatch, rf, path, kind, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(handler._RestingChild, "answer", fail)
    monkeypatch.setattr(handler.lru, "limit_total", lambda _: None)
    monkeypatch.setattr(handler, "close_old_connections", lambda: None)
    environment = rf.post(path, headers={"Cookie": "a=b"}).environ | {"wsgi.input": io.BytesIO(b"held-a=1")}
    response = handler.Handler()(environment, lambda *_: None)
    assert response.status_code == status
    assert response["Content-Type"].startswith(kind)


def test_a_child_answers_raises_and_is_missed(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    with Child() as child:
        assert child.call(os.getppid) == os.getpid()
        assert child.call(os.write, 1, b"not an answer\n")
        with pytest.raises(ZeroDivisionError):
            child.call(divmod, 1, 0)
        with pytest.raises(ChildLost, match="status 3"):
            child.call(os._exit, 3)
    assert not child.is_alive
