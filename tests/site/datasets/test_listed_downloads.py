"""A page shows the few files that a team needs now, and folds the rest away."""

import pytest

from submissions.models import Fetch
from tests.site.addresses import DATA
from tests.site.browser import texts
from tests.site.people import Participant

SHOWN = ".downloads:not(.other-files *) a"
FOLDED = ".other-files a"


@pytest.mark.parametrize("page", ["/b/spring/entries/ws/news/closed/", "/b/spring/corpora/ws/news/"])
def test_three_of_twelve_files_are_shown_once_the_test_input_is_out(ann, page):
    response = ann.get(page)
    assert texts(response, SHOWN) == ["Training data", "Test input", "Sample run on the test input"]
    assert len(texts(response, FOLDED)) == 9


def test_before_that_the_development_data_is_shown_and_the_test_input_announced(ann, clock):
    clock.to("training_release")
    response = ann.get(ann.page)
    development = ["Development input", "Sample run on the development input", "Development truth"]
    assert texts(response, SHOWN) == ["Training data", *development]
    assert texts(response, ".downloads th.muted") == ["Test input"]


def test_a_file_that_has_changed_is_never_folded_away(ann):
    ann.get(DATA + "development-truth")
    Fetch.objects.update(sha256="0" * 64)
    response = ann.get(ann.page)
    assert "Development truth" in texts(response, SHOWN)
    assert "Development truth" not in texts(response, FOLDED)


@pytest.mark.parametrize("page", ["/b/spring/entries/ws/news/closed/", "/b/spring/corpora/ws/news/"])
def test_a_licence_is_markdown(load, page):
    ann = Participant("ann", load(corpus={"licence": "Do **not** pass it to <anyone>."}).bakeoff)
    response = ann.get(page)
    assert texts(response, ".prose strong") == ["not"]
    assert "&lt;anyone&gt;" in response.text
