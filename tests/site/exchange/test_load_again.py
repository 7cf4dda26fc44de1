"""Loading a manifest never undoes what was done on the site, and obeys the browser's rules."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from scoring import Refusal
from submissions.domain.corrections import rescoring
from submissions.domain.rules import quotas
from submissions.domain.rules.quotas import Quota
from submissions.exchange import loading
from submissions.models import Bakeoff, Corpus, Page, Revision, Role, Round, SpecialQuota, Split
from tests.bakeoffs import DEVELOPMENT, START, run_text, write_manifest
from tests.site.addresses import ORGANIZE
from tests.site.corrections.steps import TAGGED, apply, propose
from tests.site.exchange.steps import everything, refused
from tests.site.forms import schedule_form

EXTENDED = START.replace(month=2, day=5)
JUNE = START.replace(month=6)
PAGE = '[[page]]\nslug = "faq"\ntitle = "FAQ"\nbody = "Ask."\n'
OPEN_QUOTA = '[[quota]]\nround = "post"\ntrack = "open"\n'


def extend(organizer):
    organizer.do(ORGANIZE + "schedule/", "save", **schedule_form() | {"deadline": "2030-02-05T00:00"})


def post_quota(track="closed"):
    return quotas.quota(Corpus.objects.get(), track, Round.objects.get(slug="post"))


def test_an_unchanged_manifest_lists_every_change_on_the_site_and_undoes_none(load, organizer, ann, clock):
    ann.submit()
    extend(organizer)
    propose(organizer, test_truth=run_text(20))
    apply(organizer)
    clock.to("deadline", days=1)
    _, deadline, truth, advice = refused(load, more='rules = "New."').splitlines()
    assert deadline == (
        '- schedule: deadline is "2030-02-05T00:00:00+00:00" on the site, '
        'and "2030-01-31T00:00:00+00:00" in the manifest.'
    )
    assert truth.startswith('- data of ws/news: truth is "SHA-256 ')
    assert "give the same in the manifest" in advice

    assert load(schedule={"deadline": EXTENDED}, truth=run_text(20)).new_editions == 0
    later = EXTENDED + timedelta(days=1)
    assert load(schedule={"deadline": later}, truth=run_text(20)).bakeoff.deadline == later


@pytest.mark.django_db(transaction=True)
def test_the_command_fails_on_a_conflict(organizer, tmp_path):
    extend(organizer)
    with pytest.raises(CommandError, match="Nothing was loaded") as error:
        call_command("load", tmp_path)
    assert error.value.returncode == 1


def test_deleting_and_adding_on_the_site_are_changes(load):
    more = PAGE + OPEN_QUOTA + "total = 1\n"
    bakeoff = load(more=more).bakeoff
    Page.objects.all().delete()
    SpecialQuota.objects.all().delete()
    cause = refused(load, more=more)
    assert cause.count("the site has deleted it") == 2
    assert "page faq" in cause

    load()
    load(more=more)  # Taken out of the manifest and put in again, they are new.
    bakeoff.pages.create(slug="news", title="News", body="Typed in the browser.")
    assert "Typed in the browser" in refused(load, more=PAGE.replace("faq", "news"))


def test_a_long_text_is_shown_where_it_differs_and_line_ends_are_no_change(load):
    rules = "A rule.\\n" * 50
    load(more=f'rules = "{rules}Old."')
    Bakeoff.objects.update(rules="A rule.\r\n" * 50 + "Old.")
    before = everything()
    load(more=f'rules = "{rules}Old."')
    assert everything() == before
    Bakeoff.objects.update(rules="A rule.\n" * 50 + "New.")
    assert 'New." on the site' in refused(load, more=f'rules = "{rules}Old."')


def test_a_waiting_proposal_is_not_lost(load, organizer):
    propose(organizer, test_truth=run_text(20))
    load(more='rules = "New."')
    assert "a proposal is waiting" in refused(load, truth=run_text(30))
    assert Revision.objects.exists()


def test_a_change_that_comes_during_the_load_is_seen_under_the_lock(load, organizer, monkeypatch):
    rescore_all = rescoring.rescore_all
    monkeypatch.setattr(rescoring, "rescore_all", lambda edition: extend(organizer) or rescore_all(edition))
    truth = Corpus.objects.get().edition(Split.TEST)
    with pytest.raises(Refusal, match="deadline is"):
        load(truth=run_text(20))
    assert Bakeoff.objects.get().deadline == EXTENDED
    assert Corpus.objects.get().edition(Split.TEST) == truth


def test_a_refused_run_leaves_the_rest_of_the_load_unapplied(load, bakeoff):
    four = [{"team": "Alder", "id": label, "text": run_text()} for label in "abcd"]
    assert "No attempts are left" in refused(load, runs=four, schedule={"truth_release": JUNE})


def test_without_a_history_the_log_says_whether_the_site_was_changed(load, organizer, ann):
    organizer.get("/b/spring/data/ws/news/test-truth")
    Bakeoff.objects.update(loaded_values=None)
    assert load(corpus={"title": "Papers"}).bakeoff.corpora.get().title == "Papers"
    extend(organizer)
    Bakeoff.objects.update(loaded_values=None)
    assert "deadline is" in refused(load, corpus={"title": "Papers"})


def test_a_restored_archive_still_knows_what_was_changed_on_the_site(load, organizer, tmp_path):
    extend(organizer)
    call_command("archive", "spring", tmp_path / "a.zip")
    Bakeoff.objects.all().delete()
    call_command("load", tmp_path / "a.zip")
    assert "deadline is" in refused(load)


def test_the_browsers_rules_hold(load, ann, clock):
    load(more=OPEN_QUOTA + "total = 1\n")
    ann.submit()
    ann.submit(DEVELOPMENT, "practice")
    assert "has a quota of its own" in refused(load, more='tracks = ["closed"]')
    assert "would publish their scores" in refused(load, corpus={"withhold_development": True})
    assert "can only be replaced" in refused(load, corpus={"development": []})
    clock.to("scores_release", days=1)
    assert "would be in the past" in refused(
        load, schedule={"results_public": clock.now - timedelta(hours=1)}
    )
    assert "cannot be reopened" in refused(load, schedule={"scores_release": clock.now + timedelta(days=1)})


def test_a_limit_that_is_left_out_keeps_its_value(load):
    load(more="[quotas]\npost = { daily = 1 }\n" + OPEN_QUOTA + "total = 5\n")
    assert [post_quota(), post_quota("open")] == [Quota(1, 20), Quota(1, 5)]
    load(more='[quotas]\npost = { total = "unlimited" }\n' + OPEN_QUOTA + 'daily = "unlimited"\n')
    assert [post_quota(), post_quota("open")] == [Quota(1, None), Quota(None, 5)]


def test_dates_and_settings_that_are_left_out_keep_their_values(load):
    load(more='anonymous = true\ntracks = ["closed", "wide"]', schedule={"truth_release": JUNE})
    run = {"team": "Alder", "track": "wide", "text": run_text()}
    assert load(schedule={"anonymous_until": JUNE}, runs=[run]).bakeoff.truth_release == JUNE
    bakeoff = load(schedule={"truth_release": "never"}).bakeoff
    assert (bakeoff.truth_release, bakeoff.anonymous_until) == (None, JUNE)


def test_data_that_is_left_out_is_kept_and_can_be_removed(load):
    load()
    keys = ["language", "encoding", "training", "development"]
    assert load(corpus=dict.fromkeys(keys), truth=run_text(20)).new_editions == 1
    edition = Corpus.objects.get().edition(Split.TEST)
    assert (edition.language, edition.encoding) == ("zh-Hans", "gb18030")
    assert edition.file(Role.TRAINING)

    load(corpus=dict.fromkeys(keys, ""))
    [edition] = Corpus.objects.get().editions.filter(is_current=True)
    assert (edition.language, edition.encoding, edition.file(Role.TRAINING)) == ("", "", None)


def test_an_option_that_is_left_out_keeps_its_value(tmp_path, clock):
    corpus = {"task": "ner", "training": None, "development": None}
    for options in ("strict = true", 'map = { GPE = "LOC" }'):
        path = write_manifest(tmp_path, truth=TAGGED.format("LOC") * 20, corpus=corpus)
        path.write_text(f"{path.read_text()}options = {{ {options} }}\n")
        loading.load(path)
    assert Corpus.objects.get().edition(Split.TEST).options == {"strict": True, "map": {"GPE": "LOC"}}
