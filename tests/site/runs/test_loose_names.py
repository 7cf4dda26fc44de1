"""Files that find their corpus by a name outside the convention, and files that can never be runs."""

from types import SimpleNamespace

import pytest

from submissions.domain.rules.visibility import Viewer
from submissions.domain.runs import loose_names
from submissions.domain.teams import registration
from submissions.models import Corpus, Run, UploadPart
from tests.archives import OPEN_SHEET, SHEET, zip_of
from tests.bakeoffs import run_text

RUN = run_text()
RIVER = "江水 非常 深 。\n" * 20
TAGGED = "春天\tNOUN\n来\tVERB\n"


def runs():
    return sorted((str(run.entry.corpus), run.label) for run in Run.objects.live())


@pytest.fixture
def add_corpus(ann, load, tmp_path, clock):
    def add(task, slug, truth, *, enter=True):
        (tmp_path / "other.txt").write_text(truth)
        more = f'[[corpus]]\ntask = "{task}"\nslug = "{slug}"\ntitle = "Other"\ntruth = "other.txt"\n'
        corpus = load(more=more).bakeoff.corpora.get(task=task, slug=slug)
        if enter:
            registration.enter(ann.entry.team, corpus, "closed", clock.now)
        assert corpus in Viewer(corpus.bakeoff, ann.user, clock.now).corpora

    return add


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("pred_ha.tsv", "label/ha"),
        ("final/HA/answer.txt", "label/ha"),
        ("svm-ha-v2.tsv", "label/ha"),
        ("alpha_hat.tsv", ""),
        ("ha2.tsv", ""),
        ("out.en", "mt/en"),
        ("pred_en-de.txt", "mt/en-de"),
        ("DE_EN.txt", "mt/de-en"),
        ("pred_en-fr.txt", ""),
        ("en/de.txt", "mt/en mt/en-de"),
        ("ha/pred_en.txt", "label/ha mt/en"),
        ("pku.txt", "ws/pku pos/pku"),
        ("POS/pku.txt", "pos/pku"),
        ("mt/pku.txt", ""),
        ("pos-tweets.tsv", "label/pos-tweets"),
    ],
)
def test_a_corpus_is_found_by_whole_words(path, meant):
    names = ["label/ha", "mt/en", "mt/en-de", "mt/de-en", "ws/pku", "pos/pku", "label/pos-tweets"]
    parts = [name.split("/") for name in names]
    member = SimpleNamespace(
        corpora=[Corpus(pk, task=task, slug=slug) for pk, (task, slug) in enumerate(parts)]
    )
    assert [str(corpus) for corpus in loose_names.corpora_in(member, path)] == meant.split()


def test_names_folders_and_archives_find_their_corpora_and_replace_nothing(ann, add_corpus):
    add_corpus("ws", "river", RIVER)
    archive = zip_of({"a/Pred_NEWS.txt": RUN, "river/answer.txt": RIVER, "news_test_result_C_a.txt": RUN})
    page = ann.upload_many({"runs.zip": archive})
    assert runs() == [("ws/news", "a"), ("ws/news", "b"), ("ws/river", "a")]
    assert "river/answer.txt" in page.text
    ann.upload_many({"river.zip": zip_of({"answer.txt": RIVER})})
    assert runs()[2:] == [("ws/river", "a"), ("ws/river", "b")]


def test_the_content_settles_a_name_that_two_tasks_share(ann, add_corpus):
    add_corpus("pos", "news", TAGGED)
    ann.upload_many({"news_1.txt": RUN, "news_2.txt": TAGGED})
    assert runs() == [("pos/news", "a"), ("ws/news", "a")]


@pytest.mark.parametrize(
    ("other", "enter", "name", "question"),
    [
        (("pos", "news", TAGGED), False, "news.txt", "could mean"),
        (("ws", "twin", RUN), True, "twin/news.txt", "could mean"),
        (("ws", "river", RIVER), True, "river.txt", "its content fits another corpus"),
        (("ws", "news-2", RUN), False, "news_2.txt", "ws/news-2, which you have not entered"),
        (("ws", "river", RIVER), True, "open/news.txt", "open track, which you have not entered"),
    ],
)
def test_a_doubt_is_asked_about(ann, add_corpus, other, enter, name, question):
    add_corpus(*other, enter=enter)
    page = ann.upload_many({"runs.zip": zip_of({name: RUN})})
    assert question in page.text
    assert len(page.context["questions"]) == 1
    assert runs() == []


def test_a_team_in_two_tracks_is_asked(ann):
    ann.enter("open")
    assert "more than one track" in ann.upload_many({"pred_news.txt": RUN}, declaration="None.").text
    assert runs() == []


def test_a_faulty_file_is_told_its_fault(ann):
    assert "The run ends" in ann.upload_many({"pred_news.txt": RUN[:-11]}).text


def test_what_is_not_plain_text_is_named_at_once_and_holds_no_attempt(ann):
    files = {"a.xlsx": SHEET, "b.ods": OPEN_SHEET, "c.7z": b"7z\xbc\xaf\x27\x1c", "d.txt": f"```\n{RUN}```"}
    page = ann.upload_many(files)
    assert page.text.count("The file is a spreadsheet. Save the sheet as") == 2
    assert "7z archive" in page.text
    assert "Markdown code fence" in page.text
    assert list(UploadPart.objects.values_list("waiting_bytes", flat=True)) == [0] * 4
    assert "The file is a spreadsheet" in ann.upload(OPEN_SHEET, "run.ods").text
