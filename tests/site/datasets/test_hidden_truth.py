"""No file or text that teams or the public get holds a hidden truth."""

import pytest

from scoring import Refusal
from scoring.exposure import Search
from submissions.domain.datasets import hidden_truth
from submissions.domain.organizing import drafting, pages_and_news
from submissions.exchange import loading
from submissions.models import Announcement, Bakeoff, Corpus, Exposure, GuidelinesFile, Page, Revision
from tests import bakeoffs
from tests.library.exposure.leaks import as_lines, as_table, in_columns, items, laid_out, phrases, treebank
from tests.site.addresses import ORGANIZE
from tests.site.datasets.test_corpus_files import CORPORA, propose
from tests.site.forms import upload
from tests.site.steps import work

SENTENCES = treebank()
WORDS = laid_out(SENTENCES)
TAGGED = in_columns(SENTENCES, "{word}\t{tag}")
DISGUISED = laid_out(SENTENCES[::-1], end="\r\n").encode("gb18030")
NEWS = CORPORA + "ws/news/"
ABOUT = NEWS + "about/"
HEADING = "Answers that are given away"


@pytest.fixture
def load_with(tmp_path, load):
    """The corpus ws/news with more files, and with more corpora as dicts of their keys."""

    def load_with(files, *corpora, truth=WORDS, **settings):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        path = bakeoffs.write_manifest(tmp_path, truth=truth, **settings)
        for keys in corpora:
            lines = [f"{key} = {value!r}\n" for key, value in {"title": "More", **keys}.items()]
            path.write_text(path.read_text() + "\n[[corpus]]\n" + "".join(lines))
        return loading.load(path).bakeoff

    return load_with


@pytest.fixture
def bakeoff(load_with):
    return load_with({})


@pytest.fixture
def stored_with_a_leak(load_with, organizer, monkeypatch):
    """As an earlier release, which compared only bytes, would have stored it."""
    with monkeypatch.context() as patch:
        patch.setattr(Search, "leaks", lambda *args, **kwargs: {})
        bakeoff = load_with({"tags.txt": TAGGED}, {"task": "pos", "slug": "news", "truth": "tags.txt"})
    Exposure.objects.all().delete()
    hidden_truth.note_leaks(bakeoff)
    return bakeoff


@pytest.mark.parametrize(
    ("key", "place"),
    [
        ("training", "The training data"),
        ("development", "The development truth"),
        ("guidelines_file", "The guidelines file"),
    ],
)
def test_a_manifest_cannot_hand_out_the_truth_in_disguise(load_with, key, place):
    with pytest.raises(Refusal) as caught:
        load_with({"other.txt": DISGUISED}, corpus={key: "other.txt"})
    cause = "of ws/news, other.txt, gives away 100% of the answers in truth.txt, the test truth of ws/news."
    assert f"{place} {cause}" in str(caught.value)
    assert not Bakeoff.objects.exists()


def test_a_manifest_cannot_publish_the_truth_as_text(load_with):
    with pytest.raises(Refusal, match="The guidelines text of ws/news gives away"):
        load_with({}, corpus={"guidelines": f"Like this:\n{WORDS}"})
    with pytest.raises(Refusal, match="The page “examples” gives away"):
        load_with({}, more=f'[[page]]\nslug = "examples"\ntitle = "Examples"\nbody = """{WORDS}"""\n')


def test_one_treebank_cannot_be_the_truth_of_words_and_of_their_tags(load_with):
    with pytest.raises(Refusal, match=r"The test input of pos/news, .* the test truth of ws/news"):
        load_with({"tags.txt": TAGGED}, {"task": "pos", "slug": "news", "truth": "tags.txt"})


def test_a_reference_cannot_be_the_source_of_the_reverse_direction(load_with):
    files = {"de.txt": as_lines(phrases(seed=1)), "en.txt": as_lines(phrases(seed=2))}
    forth = {"task": "mt", "slug": "de-en", "input": "de.txt", "truth": "en.txt"}
    back = {"task": "mt", "slug": "en-de", "input": "en.txt", "truth": "de.txt"}
    with pytest.raises(Refusal, match=r"input of mt/en-de, en\.txt, .* the test truth of mt/de-en"):
        load_with(files, forth, back)


def test_overlap_a_perfect_baseline_and_hidden_translations_are_allowed(load_with):
    words = as_lines(sorted(set(WORDS.split())))
    translation = [(id, text[::-1], label) for id, text, label in items()]
    files = {
        "more.txt": laid_out(SENTENCES[:15]) + words,
        "a.csv": as_table(items()),
        "b.csv": as_table(translation),
    }
    parallel = [{"task": "label", "slug": slug, "truth": f"{slug}.csv"} for slug in "ab"]
    bakeoff = load_with(files, *parallel, corpus={"training": "more.txt"})
    assert not hidden_truth.leaks_in_force(bakeoff)


def test_a_truth_that_comes_after_the_file_that_holds_it_is_refused(organizer):
    later = laid_out(treebank(seed=5))
    organizer.do(ABOUT, "save", title="News", document=upload("guide.txt", later.encode("gb18030")))
    propose(organizer, "ws/news", test_truth=upload("later.txt", later))
    work()
    assert "guide.txt, gives away 100% of the answers in later.txt" in organizer.get(NEWS).text


def test_a_file_that_comes_between_the_preview_and_the_correction_stops_it(organizer):
    later = laid_out(treebank(seed=5))
    propose(organizer, "ws/news", test_truth=upload("later.txt", later))
    work()
    organizer.do(ABOUT, "save", title="News", guidelines=later)
    organizer.do(NEWS, "apply", revision=Revision.objects.get().pk, note="New texts.")
    work()
    assert "gives away 100%" in organizer.get(NEWS).text
    assert Corpus.objects.get().edition("test").file("truth").file_name == "truth.txt"


def test_forms_cannot_publish_the_truth(organizer):
    responses = [
        organizer.do(ABOUT, "save", title="News", document=upload("guide.txt", DISGUISED)),
        organizer.do(ABOUT, "save", title="News", guidelines=WORDS),
        organizer.do(CORPORA, "add", task="ws", slug="more", title="More", guidelines=WORDS),
        organizer.do(ORGANIZE + "rules/", "add", title="Examples", body=WORDS),
        organizer.do(ORGANIZE + "news/", "post", title="Examples", body=WORDS),
        organizer.do(
            ORGANIZE + "settings/", "save", title="Spring", tracks="closed, open", description=WORDS
        ),
    ]
    assert all("gives away 100% of the answers in truth.txt" in response.text for response in responses)
    assert not any(model.objects.exists() for model in (GuidelinesFile, Page, Announcement))
    assert Corpus.objects.get().guidelines == ""


def test_an_edit_cannot_publish_the_truth(bakeoff):
    actor = loading.operator(bakeoff)
    page = pages_and_news.add_page(actor, "Examples", "Soon.")
    news = pages_and_news.announce(actor, "Examples", "Soon.", is_mailed=False)
    for text in (page, news):
        with pytest.raises(Refusal, match="gives away"):
            pages_and_news.edit(actor, text, "Examples", WORDS)
    with pytest.raises(Refusal, match="bakeoff's rules gives away"):
        pages_and_news.set_rules(actor, WORDS)


def test_withholding_is_refused_either_way_without_a_search(load_with, organizer, monkeypatch):
    load_with(
        {"other.txt": DISGUISED},
        corpus={"development": "other.txt", "withhold_development": True, "correction": "x"},
    )
    with monkeypatch.context() as patch:
        patch.delattr(Search, "leaks")
        assert (
            "other.txt, gives away 100%"
            in organizer.do(ABOUT, "save", title="News", withhold_development="").text
        )
    with pytest.raises(Refusal, match=r"other\.txt, gives away"):
        load_with({}, corpus={"development": "other.txt", "withhold_development": False})

    load_with({}, corpus={"training": "development.txt", "withhold_development": False, "correction": "x"})
    monkeypatch.delattr(Search, "leaks")
    response = organizer.do(ABOUT, "save", title="News", withhold_development="on")
    assert "Or do not withhold the development truth." in response.text
    assert not Corpus.objects.get().withhold_development


def test_a_new_corpus_has_each_file_searched_once_and_a_repeated_load_none(load_with, bakeoff, monkeypatch):
    files = {f"{seed}.txt": laid_out(treebank(seed=seed)) for seed in range(1, 5)}
    corpora = [{"task": "ws", "slug": name[0], "truth": name} for name in files]
    load_with(files, *corpora[:-1])
    searched = []
    monkeypatch.setattr(Search, "leaks", lambda _, file, *args, **kwargs: searched.append(file.data) or {})
    for _ in range(2):
        load_with(files, *corpora)
        assert len(searched) == len(set(searched)) > 0


def test_the_dashboard_names_a_leak_in_force_until_it_is_corrected(stored_with_a_leak, organizer):
    assert "The test input of pos/news, input.txt, gives away 100%" in organizer.get(ORGANIZE).text
    Bakeoff.objects.update(is_published=False)
    assert drafting.LEAK_ADVICE in organizer.get(ORGANIZE).text

    propose(organizer, "pos/news", test_truth=upload("t.txt", in_columns(treebank(seed=5), "{word}\t{tag}")))
    work()
    assert HEADING not in organizer.get(ORGANIZE).text


def test_data_with_a_leak_in_force_can_be_corrected_but_gain_no_other(stored_with_a_leak, organizer):
    propose(organizer, "ws/news", test_truth=upload("t.txt", WORDS.replace(" ", "", 1)))
    work()
    organizer.do(NEWS, "apply", revision=Revision.objects.get().pk, note="One word.")
    work()
    assert "gives away 98% of the answers in t.txt" in organizer.get(ORGANIZE).text

    propose(organizer, "ws/news", test_training=upload("more.txt", WORDS))
    work()
    assert "more.txt, gives away" in organizer.get(NEWS).text


def test_the_dashboard_repeats_what_an_input_gives_away(organizer):
    Corpus.objects.get().editions.update(leaks=["The order of the input gives answers away."])
    assert "The order of the input gives answers away." in organizer.get(ORGANIZE).text
