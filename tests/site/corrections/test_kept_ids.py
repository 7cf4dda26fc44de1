"""The ids of the first release stay through every correction, so that no run is orphaned."""

import csv
import random
import re

import pytest
from django.utils import timezone

from scoring import File, Refusal
from submissions.domain.corrections import proposals, undoing
from submissions.domain.rules.visibility import Viewer
from submissions.models import Bakeoff, Corpus, Edition, Role, Run, Split
from tests.site.exchange.test_archive import command, empty_the_site
from tests.site.people import Participant, Person
from tests.site.steps import work

LABELS = {"task": "label", "language": "en", "encoding": None, "training": None, "development": None}
# It is sorted by label, and its last three items are equal.
ROWS = [(f"secret{n}", f"Note {min(n, 37)} on the ferry", "calm" if n < 20 else "rough") for n in range(40)]
SHUFFLED = random.Random(1).sample(ROWS, len(ROWS))
MIXED = [(row[0], *other[1:]) for row, other in zip(ROWS, SHUFFLED, strict=True)]  # It tells nothing.
NEW_ANSWER = [(*ROWS[0][:2], "rough"), *ROWS[1:]]
NEW_TEXT = [(ROWS[0][0], "Another note", ROWS[0][2]), *ROWS[1:]]


def table(rows, has_ids=True):
    return "".join(",".join(row[not has_ids :]) + "\n" for row in [("id", "text", "label"), *rows])


def edition():
    return Edition.objects.get(is_current=True, split=Split.TEST)


def download(role):
    return edition().copies.get(role=role).read().data.decode()


def texts_by_id():
    return {row["id"]: row["text"] for row in csv.DictReader(download(Role.INPUT).splitlines())}


def right_run():
    labels = {text: label for _id, text, label in ROWS}
    return "id,label\n" + "".join(f"{id},{labels.get(text, 'calm')}\n" for id, text in texts_by_id().items())


def accuracy(run):
    return run.scores.get(edition=edition()).metrics["accuracy"]


def organizer_now():
    bakeoff = Bakeoff.objects.get()
    if not bakeoff.organizers.exists():
        bakeoff.organizers.add(Person("organizer").user)
    return Viewer(bakeoff, bakeoff.organizers.get(), timezone.now())


def propose(truth):
    changes = {(Split.TEST, Role.TRUTH): [File("truth.csv", truth.encode())]}
    proposals.propose(organizer_now(), Corpus.objects.get(), changes, "en", "", {})
    work()


def apply():
    proposals.apply(organizer_now(), proposals.pending(Corpus.objects.get()), "Corrected.")
    work()
    assert proposals.pending(Corpus.objects.get()) is None


def correct(truth):
    propose(truth)
    apply()


def undo():
    undoing.propose(organizer_now(), Corpus.objects.get())
    work()
    apply()


@pytest.fixture
def start(load):
    def start(truth, **corpus):
        return Participant("ann", load(truth=truth, corpus=LABELS | corpus).bakeoff)

    return start


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("by_manifest", [True, False])
def test_corrected_answers_texts_and_order_keep_every_id(start, load, has_ids, by_manifest):
    run = start(table(ROWS, has_ids)).submit(right_run())
    released = download(Role.INPUT)
    ids = texts_by_id().keys()
    assert "secret" not in released

    def send(truth):
        return load(truth=truth, corpus=LABELS) if by_manifest else correct(truth)

    send(table(NEW_ANSWER, has_ids))
    assert (download(Role.INPUT), accuracy(run)) == (released, 39 / 40)
    send(table(ROWS[::-1], has_ids))
    assert (download(Role.INPUT), accuracy(run)) == (released, 1)
    send(table(NEW_TEXT[::-1], has_ids))
    assert (texts_by_id().keys(), accuracy(run)) == (ids, 1)
    send(download(Role.TRUTH).replace("calm", "rough", 1))
    assert (texts_by_id().keys(), accuracy(run)) == (ids, 39 / 40)
    send(table(ROWS, has_ids))
    assert (download(Role.INPUT), accuracy(run)) == (released, 1)


@pytest.mark.parametrize("has_ids", [True, False])
def test_dropped_and_added_rows_leave_the_other_ids_and_can_be_undone(start, clock, has_ids):
    run = start(table(ROWS, has_ids)).submit(right_run())
    correct(table(NEW_TEXT, has_ids))
    before = texts_by_id()
    clock.advance(hours=1)
    correct(table([*NEW_TEXT[1:-1], ("added", "A new note", "calm")], has_ids))
    after = texts_by_id()
    assert [after[id] for id in after.keys() - before.keys()] == ["A new note"]
    assert all(after[id] == before[id] for id in after.keys() & before.keys())

    clock.advance(hours=1)
    undo()
    assert texts_by_id() == before
    assert accuracy(run) == 1
    assert not Run.objects.get().has_failed


@pytest.mark.parametrize(("first", "second"), [(ROWS, NEW_TEXT), (ROWS, MIXED), (MIXED, ROWS)])
def test_a_proposal_from_before_the_release_does_not_swap_the_ids(start, clock, first, second):
    clock.to("training_release")
    start(table(first))
    propose(table(second))
    clock.to("test_release")
    ids = texts_by_id().keys()
    apply()
    assert (texts_by_id().keys(), edition().is_rekeyed) == (ids, first is ROWS)


def test_before_the_release_new_data_is_decided_afresh_and_undoing_later_keeps_the_ids(start, clock):
    clock.to("training_release")
    start(table(ROWS))
    assert edition().is_rekeyed
    correct(table(NEW_TEXT))
    clock.to("test_release")
    ids = texts_by_id().keys()
    undo()
    assert texts_by_id().keys() == ids


def test_before_the_release_a_truth_that_tells_nothing_gets_its_ids_back(start, clock):
    clock.to("training_release")
    start(table(ROWS))
    correct(table(MIXED))
    assert not edition().is_rekeyed


def test_only_a_third_party_s_test_data_takes_the_truth_s_ids(start):
    ann = start(table(ROWS))
    with pytest.raises(Refusal, match="ids of its own"):
        ann.submit(table(ROWS))
    Corpus.objects.update(data_link="https://example.org/data", link_has_test=True)
    ann.entry.corpus.refresh_from_db()
    run = ann.submit(table(ROWS))
    correct(table(NEW_ANSWER))
    assert accuracy(run) == 39 / 40


def test_an_archive_keeps_the_ids_and_the_static_copy_hides_the_truth_s(start, clock, tmp_path):
    start(table(ROWS)).submit(right_run().replace("calm", "rough", 6))
    correct(table(NEW_TEXT))
    before = download(Role.INPUT), download(Role.TRUTH), accuracy(Run.objects.get())
    clock.to("results_public")
    command("static", "spring", str(tmp_path / "static"))
    pages = [path.read_text() for path in (tmp_path / "static").glob("*.*")]
    assert any("Team ann" in page for page in pages)
    assert not any(re.search(r"secret\d", page) for page in pages)

    command("archive", "spring", str(tmp_path / "archive.zip"))
    empty_the_site()
    assert "Every figure equals the archive's." in command("load", str(tmp_path / "archive.zip"))
    assert (download(Role.INPUT), download(Role.TRUTH), accuracy(Run.objects.get())) == before


def test_an_item_without_an_id_is_known_by_its_corrected_text(start):
    run = start(table(ROWS, has_ids=False)).submit(right_run())
    correct(table(NEW_TEXT, has_ids=False))
    before = texts_by_id()
    correct(table(NEW_TEXT[::-1], has_ids=False))
    assert (texts_by_id(), accuracy(run)) == (before, 1)
