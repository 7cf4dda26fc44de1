"""A file that waits for “What is this file?” counts from its arrival, and holds an attempt."""

import pytest

from submissions.models import Bakeoff, Round, Run, UploadPart
from tests.bakeoffs import DEVELOPMENT, run_text


def place(participant, part, entry, **fields):
    answers = {"entry": entry.pk, **fields}
    form = {f"file{part.pk}-{name}": value for name, value in answers.items()}
    return participant.post(f"/b/spring/uploads/{part.upload_id}/", form, follow=True)


def waiting():
    return list(UploadPart.objects.filter(waiting_bytes__gt=0))


@pytest.mark.parametrize(("seconds_late", "is_placed"), [(3600, True), (3601, False)])
def test_it_can_be_placed_until_an_hour_after_the_close(ann, clock, seconds_late, is_placed):
    clock.to("deadline", seconds=-5)
    arrival = clock.now
    ann.upload_many({"final.txt": run_text()})
    clock.to("deadline", seconds=seconds_late)
    page = place(ann, waiting()[0], ann.entry).text
    assert [run.received_at for run in Run.objects.all()] == ([arrival] if is_placed else [])
    assert ("The time to say what this file is ended" in page) != is_placed


def test_it_cannot_be_placed_once_scores_are_out(ann, clock):
    ann.upload_many({"final.txt": run_text()})
    clock.to("deadline", minutes=10)
    Bakeoff.objects.update(scores_release=clock.now)
    clock.advance(seconds=1)
    place(ann, waiting()[0], ann.entry)
    assert not Run.objects.exists()


def test_it_holds_an_attempt_until_it_is_placed_or_left_out(ann):
    ann.submit()
    page = ann.upload_many({f"try{number}.txt": run_text(number) for number in (1, 2, 3)}).text
    assert "your entries have none left" in page
    first, second = waiting()
    assert "holds an attempt" in ann.upload(run_text(9), label="z").text

    ann.post(f"/b/spring/uploads/{first.upload_id}/", {f"file{first.pk}-entry": "none"})
    ann.upload(run_text(9), label="z")
    place(ann, second, ann.entry)
    assert sorted(Run.objects.values_list("label", flat=True)) == ["a", "b", "z"]


def test_it_holds_no_attempt_of_a_corpus_that_it_does_not_fit(ann, load, tmp_path):
    (tmp_path / "tags.txt").write_text("北\tB-LOC\n京\tI-LOC\n好\tO\n\n" * 5)
    load(more='[[corpus]]\ntask = "ner"\nslug = "names"\ntitle = "Names"\ntruth = "tags.txt"\n')
    ann.enter("closed", "ner/names")
    ann.upload_many({f"try{number}.txt": run_text(number) for number in range(5)})
    assert [part.held_entry for part in waiting()] == [ann.entry] * 3


def test_a_stray_file_does_not_take_the_attempt_of_a_well_named_one(ann):
    ann.submit(label="a")
    ann.submit(label="b")
    ann.upload_many({"a_readme.txt": "Our runs.", "news_test_result_C_c.txt": run_text()})
    assert (Run.objects.count(), waiting()) == (3, [])


def test_under_a_daily_limit_the_held_attempt_is_still_there_later(ann, clock):
    Round.objects.filter(slug="practice").update(daily=2)
    ann.submit(DEVELOPMENT, round="practice", label="a")
    clock.advance(hours=20)
    ann.upload_many({"mine.txt": DEVELOPMENT}, round="practice")
    clock.advance(hours=5)
    ann.upload(DEVELOPMENT, round="practice", label="b")
    place(ann, waiting()[0], ann.entry)
    assert Run.objects.count() == 3


def test_placed_in_the_closed_track_it_has_no_resources(ann):
    open_entry = ann.enter("open")
    ann.upload_many({"one.txt": run_text(1), "two.txt": run_text(2)}, declaration="A lexicon.")
    for part, entry in zip(waiting(), [ann.entry, open_entry], strict=True):
        place(ann, part, entry, declaration="A lexicon.")
    assert dict(Run.objects.values_list("entry__track", "declaration")) == {
        "closed": "",
        "open": "A lexicon.",
    }
