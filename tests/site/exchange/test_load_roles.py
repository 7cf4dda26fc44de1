"""A manifest's roles and language, beside what is set on the site."""

import pytest
from django.utils import timezone

from submissions.domain.corrections import proposals
from submissions.domain.rules.visibility import Viewer
from submissions.exchange import loading
from submissions.models import Bakeoff, Corpus, Edition, Role
from tests.bakeoffs import write_manifest
from tests.site.exchange.steps import everything, refused
from tests.site.people import Person
from tests.site.steps import work

TRUTH = "id,text,topic,label\na,One fine day,sun,good\nb,One wet day,rain,bad\n"
LABELS = {"task": "label", "encoding": None, "training": None, "development": None}


@pytest.fixture
def load_with(tmp_path, clock):
    def load_with(options, language="en"):
        path = write_manifest(tmp_path, truth=TRUTH, corpus=LABELS | {"language": language})
        path.write_text(f"{path.read_text()}options = {{ {options} }}\n")
        return loading.load(path)

    return load_with


def edition():
    return Edition.objects.get(is_current=True)


def set_on_site(**options):
    organizer = Viewer(Bakeoff.objects.get(), Person("organizer").user, timezone.now())
    proposals.propose(organizer, Corpus.objects.get(), {}, "en", "", options)
    work()
    proposals.apply(organizer, proposals.pending(Corpus.objects.get()), "Other fields.")
    work()


def test_another_spelling_of_a_role_changes_nothing(load_with):
    load_with('answer = 4, release = ["text", "topic"], separator = "comma"')
    before = everything()
    load_with('answer = "4", release = "Topic, text", separator = ",", id = ""')
    assert everything() == before


def test_a_manifest_sets_changes_and_clears_a_role(load_with):
    load_with('release = "text"')
    load_with('release = "topic", answer = "label"')
    assert edition().file(Role.INPUT).read().data.startswith(b"id,topic\r\n")
    load_with('answer = ""')
    assert edition().options == {"release": "topic"}


def test_a_role_that_was_set_or_cleared_on_the_site_is_not_undone(load_with):
    load_with('release = "text", answer = "label"')
    set_on_site(release=["text", "topic"])
    cause = refused(load_with, options='release = "text", answer = "label"')
    assert 'options.release is "text,topic" on the site, and "text" in the manifest' in cause
    assert 'options.answer is "" on the site, and "label" in the manifest' in cause
    assert load_with('release = "topic,text"').new_editions == 0


def test_a_load_from_before_there_were_roles_is_no_conflict(load_with):
    bakeoff = load_with('release = "text"').bakeoff
    del bakeoff.loaded_values["values"]["data of label/news: options.answer"]
    bakeoff.save()
    assert load_with('answer = "label"').new_editions == 1


def test_a_faulty_role_or_language_is_refused_with_its_corpus(load_with):
    assert "corpus label/news: The option id takes" in refused(load_with, options="id = true")
    assert "corpus label/news: There is no language" in refused(load_with, options="", language="Elvish")


def test_a_language_s_name_is_stored_as_its_code(load_with):
    load_with('release = "text"', language="English")
    assert edition().language == "en"
    assert load_with('release = "text"', language="en").new_editions == 0
