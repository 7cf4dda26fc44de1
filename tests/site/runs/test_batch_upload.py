"""Several files, archives, and names that follow the convention."""

from functools import partial

import pytest

from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import file_names
from submissions.models import Run, UploadPart
from tests.archives import tar, zip_of
from tests.bakeoffs import DEVELOPMENT, run_text
from tests.site.forms import upload

RUN = run_text()
SECOND_TASK = '[[corpus]]\ntask = "joint"\nslug = "news"\ntitle = "Joint"\ntruth = "joint.xml"\n'


def runs():
    return sorted((run.entry.track, run.label, run.declaration) for run in Run.objects.live())


def answer(person, page, entry, **fields):
    [(_, form)] = page.context["questions"]
    answers = {f"{form.prefix}-{name}": value for name, value in {"entry": entry, **fields}.items()}
    return person.post(page.request["PATH_INFO"], answers, follow=True)


@pytest.mark.parametrize(
    "pack", [None, zip_of, tar, partial(tar, compression="gz"), partial(tar, compression="xz")]
)
def test_named_files_find_their_places(ann, pack):
    ann.enter("open")
    names = ["news_test_result_WS_C_a.utf8", "NEWS_test_result_ws_c_B.TXT", "news_test_result_O.txt"]
    files = dict.fromkeys(names, RUN)
    if pack:
        clutter = dict.fromkeys(
            ["__MACOSX/x/._a.txt", "x/.DS_Store", "x/Thumbs.db", "x/._news_test_result_O.txt"], "?"
        )
        files = {"runs.dat": pack({f"x/final/{name}": text for name, text in files.items()} | clutter)}
    page = ann.upload_many(files, declaration="A lexicon.")
    assert runs() == [("closed", "a", ""), ("closed", "b", ""), ("open", "a", "A lexicon.")]
    assert page.text.count(">Received<") == 3
    assert page.context["questions"] == []
    assert all(Run.objects.values_list("is_automatic", flat=True))


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("output.txt", "does not follow the convention"),
        ("news_test_result_WS_C_a.txt.txt", "no task and track"),
        ("news_test_result_WS_a.txt", "no task and track"),
        ("news_test_result_NER_C.txt", "no task and track “NER_C” for news"),
        ("pku_test_result_WS_C.txt", "no corpus “pku”"),
        ("news_test_result_WS_O.txt", "open track, which you have not entered"),
    ],
)
def test_any_other_file_is_asked_for_even_if_the_team_has_one_entry(ann, name, question):
    page = ann.upload_many({name: RUN})
    assert question in page.text
    assert runs() == []
    assert "are not runs yet" in ann.get("/b/spring/team/").text
    for _ in range(2):  # A double click.
        answer(ann, page, ann.entry.pk, label="k")
    assert runs() == [("closed", "k", "")]
    assert Run.objects.count() == 1
    assert bytes(UploadPart.objects.get().data) == b""


def test_a_name_without_a_task_is_not_guessed_where_two_tasks_share_the_corpus(ann, load, tmp_path, clock):
    (tmp_path / "joint.xml").write_text("<TEXT><SENTENCE><w>春天</w></SENTENCE></TEXT>")
    member = Viewer(load(more=SECOND_TASK).bakeoff, ann.user, clock.now)
    assert "could mean" in file_names.parse(member, "news_test_result_C_a.txt").doubt
    assert file_names.parse(member, file_names.example(ann.entry)).entry == ann.entry


def test_two_files_never_replace_each_other_unasked(ann):
    page = ann.upload_many(dict.fromkeys(["news_test_result_C_a.txt", "news_test_result_C.utf8"], RUN))
    assert len(page.context["questions"]) == 2
    assert runs() == []
    ann.upload_many({"news_test_result_C_a.txt": RUN})
    assert "you have a run a already" in ann.upload_many({"news_test_result_C.txt": RUN}).text
    assert Run.objects.count() == 1


def test_one_bad_file_stops_no_other_and_uses_no_attempt(ann):
    texts = {"a": RUN[:-11], "b": RUN, "c": RUN, "d": RUN, "e": RUN}
    page = ann.upload_many({f"news_test_result_C_{label}.txt": text for label, text in texts.items()})
    assert [label for _, label, _ in runs()] == ["b", "c", "d"]
    assert "The run ends" in page.text
    assert "No attempts are left" in page.text


def test_a_wrong_answer_loses_no_file(ann):
    opened = ann.enter("open")
    page = answer(ann, ann.upload_many({"out.txt": RUN}), opened.pk)
    assert "must name its external resources" in page.text
    answer(ann, page, opened.pk, declaration="None.")
    assert runs() == [("open", "a", "None.")]
    assert "You left it out" in answer(ann, ann.upload_many({"README": "Hello"}), "none").text


def test_waiting_files_are_the_teams_own_and_are_bounded(ann, bo, organizer, settings):
    organizer.do("/b/spring/organize/quotas/", "save")  # No limits, so that every file can hold an attempt.
    settings.UPLOAD_BYTES = 1000
    pages = [ann.upload_many({"x.txt": "x" * 1000}) for _ in range(9)]
    assert [len(page.context["questions"]) for page in pages] == [1] * 8 + [0]
    assert "Too many files wait" in pages[-1].text
    assert bo.get(pages[0].request["PATH_INFO"]).status_code == 404
    assert answer(ann, pages[0], bo.entry.pk).status_code == 400


def test_on_an_entrys_page_the_name_gives_the_id_and_a_contradiction_is_asked_about(ann):
    ann.enter("open")
    ann.upload(RUN.encode(), "news_test_result_WS_C_k.txt", label="")
    ann.upload(zip_of({"wrapper/out.txt": RUN}), "out.zip", label="")
    page = ann.upload(RUN.encode(), "news_test_result_WS_O_z.txt", declaration="None.")
    assert "but you sent it on the page of" in page.text
    assert runs() == [("closed", "a", ""), ("closed", "k", "")]


def test_every_run_is_affirmed_and_an_open_one_names_its_resources(ann):
    ann.page = ann.enter("open").get_absolute_url()
    assert "must name its external resources" in ann.upload(RUN.encode(), declaration=" ").text
    unaffirmed = ann.upload(RUN.encode(), declaration="X", automatic="")
    assert "fully automatic" in str(unaffirmed.context["form"].errors)
    assert "Affirm that" in ann.upload_many({"news_test_result_C.txt": RUN}, automatic="").text
    assert "must name its external resources" in ann.upload_many({"news_test_result_O.txt": RUN}).text
    assert runs() == []


@pytest.mark.parametrize(("seconds", "admitted"), [(-1, 5), (1, 0)])
def test_the_deadline_holds_to_the_second_by_every_route(ann, organizer, load, clock, seconds, admitted):
    organizer.do("/b/spring/organize/quotas/", "save")
    clock.to("deadline", seconds=seconds)
    asked = ann.upload_many({"out.txt": RUN})
    for_team = {"place": "ws/news/closed", "round": "evaluation", "is_automatic": "on", "reason": "R"}
    pages = [
        ann.upload(RUN.encode(), label="a"),
        ann.upload(zip_of({"news_test_result_C_b.txt": RUN}), "b.zip", label=""),
        ann.upload_many({"news_test_result_C_c.txt": RUN}),
        answer(ann, asked, ann.entry.pk, label="d") if asked.status_code == 200 else asked,
        organizer.do(
            "/b/spring/organize/teams/1/", "upload", file=upload("e", RUN), received_at_zone="UTC", **for_team
        ),
    ]
    assert Run.objects.count() == admitted
    assert sum("round closed on 31 Jan 2030" in page.text for page in pages) == 5 - admitted


def test_a_check_is_free_keeps_nothing_and_has_a_rate_limit(ann, bo, clock, settings):
    settings.CHECKS_AN_HOUR = 3
    for label in "abc":
        ann.admit(label=label)

    def check(person, text):
        return person.upload(text.encode(), check="only", automatic="").text

    assert "would be accepted" in check(ann, RUN)
    clock.advance(minutes=10)
    assert "The run ends" in check(ann, RUN[:-11])
    assert "Send it to the practice round" in check(ann, DEVELOPMENT)
    assert "3 checks an hour. The next comes on 21 Jan 2030, 01:00 UTC" in check(ann, RUN)
    assert "would be accepted" in check(bo, RUN)
    clock.advance(minutes=50)
    assert "would be accepted" in check(ann, RUN)
    assert Run.objects.count() == 3
    clock.to("test_release", seconds=-1)
    assert "round opens on" in check(bo, "x")


def test_the_page_refuses_a_bad_archive_whole(ann):
    archive = zip_of({"news_test_result_C.txt": run_text(), "../x": "x"})
    for page in (ann.upload(archive, "runs.zip"), ann.upload_many({"runs.zip": archive})):
        assert "runs.zip: The path “../x” leaves the archive" in page.text
    assert "an Office document" in ann.upload(zip_of({"[Content_Types].xml": "<x/>"}), "run.docx").text
    assert not Run.objects.exists()
