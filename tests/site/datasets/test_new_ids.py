"""A corpus whose order gives its answers away, from the input to the release of the truth."""

import io
import zipfile
from datetime import timedelta

import pytest

from submissions.models import Run
from tests import bakeoffs
from tests.site.api.script import API, Script
from tests.site.corrections.steps import apply, propose
from tests.site.datasets.tweets import (
    DATA,
    ENTRY,
    ITEMS,
    PAGE,
    TRUTH,
    load_tweets,
    perfect_run,
    rows_of,
    table,
)
from tests.site.organizing.steps import upload_for
from tests.site.steps import work

TRUTH_RELEASE = bakeoffs.START + timedelta(days=60)
WITH_TRUTH_IDS = table("id label", [(id, label) for id, _, label in ITEMS])


@pytest.fixture
def bakeoff(load, tmp_path):
    (tmp_path / "documents.txt").write_text("".join(f"thread{number // 3}\n" for number in range(len(ITEMS))))
    return load_tweets(load, schedule={"truth_release": TRUTH_RELEASE}, documents="documents.txt")


def all_that_is_shown(person):
    """The team's pages, the API's answers, the kit's files and the mail."""
    script = Script(person)
    shown = [person.get(address).text for address in (person.page, DATA, DATA + "SHA256SUMS")]
    shown += [script("get", path).text for path in ("corpora", "entries", "runs")]
    for run in Run.objects.all():
        shown.append(person.get(f"{person.page}?receipt={run.pk}").text)
        shown += [person.get(f"/b/spring/runs/{run.pk}/{page}").text for page in ("", "errors/")]
        shown += [script("get", f"runs/{run.pk}{path}").text for path in ("", "/analysis", "/errors")]
    kit = zipfile.ZipFile(io.BytesIO(person.get(DATA + "kit.zip").getvalue()))
    shown += [kit.read(name).decode() for name in kit.namelist() if not name.endswith(".whl")]
    return "\n".join(shown + [mail.body for mail in person.mail])


def test_the_input_the_sample_and_the_later_truth_have_the_new_ids(ann, clock):
    ids, tweets = zip(*rows_of(ann, "test-input"), strict=True)
    assert list(ids) == sorted(ids) == [id for id, _ in rows_of(ann, "test-sample")]
    assert list(tweets) != [tweet for _, tweet, _ in ITEMS]
    assert [ann.get(DATA + key).status_code for key in ("test-truth", "test-documents")] == [404, 404]

    clock.now = TRUTH_RELEASE
    id_of = dict(zip(tweets, ids, strict=True))
    assert rows_of(ann, "test-truth", "\t") == [[id_of[tweet], tweet, label] for _, tweet, label in ITEMS]
    assert ann.get(DATA + "test-documents").status_code == 200


def test_only_an_organizer_may_bring_a_run_with_the_truths_ids(ann, organizer, clock):
    for response in (ann.upload(WITH_TRUTH_IDS), Script(ann).send(WITH_TRUTH_IDS, f"{ENTRY}/runs")):
        assert response.status_code == 400
        assert "The input has ids of its own" in response.text
    assert upload_for(organizer, ann, WITH_TRUTH_IDS, place="label/news/closed")
    ann.submit(perfect_run(ann), label="b")
    clock.to("results_public")
    rows = ann.get(API + "results/label/news/closed").json()["runs"]
    assert [row["metrics"]["accuracy"] for row in rows] == [1, 1]


def test_nothing_shows_a_team_the_truths_ids_or_order(ann, organizer, clock, settings):
    settings.SMTP = {"EMAIL_HOST": "localhost"}  # Mail only reaches the outbox.
    run = ann.submit(perfect_run(ann, {"positive": "neutral"}))
    propose(organizer, PAGE, {"language": "en"}, test_truth=TRUTH.replace("positive", "neutral", 1))
    apply(organizer, page=PAGE)
    assert ann.mail
    for milestone in ("test_release", "scores_release", "results_public"):
        clock.to(milestone)
        work()
        shown = all_that_is_shown(ann)
        assert "hidden_" not in shown
        assert "thread0" not in shown
        assert ann.get(f"/b/spring/runs/{run.pk}/errors/").status_code == 404

    clock.now = TRUTH_RELEASE
    assert ITEMS[1][1] in ann.get(f"/b/spring/runs/{run.pk}/errors/").text
    assert "hidden_" not in all_that_is_shown(ann)
