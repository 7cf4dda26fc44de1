"""Pages, mail and upload errors in English and in both Chinese scripts."""

import re

import pytest
from django.contrib.auth.models import User
from django.utils import translation

from scoring import Scorer, messages
from submissions.domain.caching import by_content
from submissions.domain.common import languages
from submissions.domain.mail import scheduled
from submissions.domain.teams import members
from submissions.models import Announcement, LogEntry, Mail, Preference, Run
from tests.bakeoffs import run_text
from tests.site.addresses import RESULTS, RESULTS_API
from tests.site.browser import Browser, parse, texts
from tests.site.people import Person

# The corpus is called News, and its runs are named such as news_test_result_WS_C_a.txt.
NAMES_AND_TERMS = {"Markdown", "News", "news", "test", "result", "txt", "utf"}
SIMPLIFIED = {"Accept-Language": "zh-CN"}
TRADITIONAL = {"Accept-Language": "zh-TW"}


def choose(person, language):
    person.post("/language/", {"language": language})


def language_of(response):
    return re.search(r'<html lang="(.*?)"', response.text)[1]


@pytest.mark.parametrize(
    ("browser", "language", "heading"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-hans", "评测任务"),
        ("zh", "zh-hans", "评测任务"),
        ("zh-TW,zh;q=0.9", "zh-hant", "評測任務"),
        ("zh-HK", "zh-hant", "評測任務"),
        ("zh-Hant-HK", "zh-hant", "評測任務"),
        ("de,fr;q=0.5", "en", "Shared tasks"),
    ],
)
def test_a_page_follows_the_browser(client, browser, language, heading):
    page = client.get("/", headers={"Accept-Language": browser})
    assert language_of(page) == language
    assert f"<h1>{heading}</h1>" in page.text


def test_a_visitors_choice_wins_over_the_browser_and_leads_back_to_the_page(bakeoff):
    client = Browser(headers=SIMPLIFIED)
    assert client.post("/language/", {"language": "zh-hant", "next": "/b/spring/"}).url == "/b/spring/"
    assert language_of(client.get("/b/spring/")) == "zh-hant"


def test_a_users_choice_follows_them_to_another_browser(stranger):
    choose(stranger, "zh-hant")
    choose(stranger, "unknown")
    assert language_of(stranger.get("/", headers=SIMPLIFIED)) == "zh-hant"


def test_the_browser_at_sign_up_sets_the_language_of_mail_but_not_of_pages(client, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    account = {"email": "mei@example.org", "password1": "a long enough phrase"}
    client.post("/accounts/signup/", account, headers=TRADITIONAL)
    assert languages.group_by_language([account["email"]]) == {"zh-hant": [account["email"]]}
    assert "電子郵件" in Mail.objects.get().subject
    assert language_of(client.get("/account/")) == "en"


def test_a_choice_before_signing_up_goes_to_the_account(client):
    client.post("/language/", {"language": "zh-hans"})
    client.post("/accounts/signup/", {"email": "mei@example.org", "password1": "a long enough phrase"})
    assert languages.chosen_by(User.objects.get()) == "zh-hans"


def test_one_event_gives_each_member_their_own_language(ann, clock):
    mei = Person("mei")
    wen = Person("wen")
    for person, language in ((mei, "zh-hans"), (wen, "zh-hant")):
        members.add(ann.team, person.user)
        choose(person, language)
    ann.submit()
    clock.to("scores_release")
    scheduled.sweep()
    assert [person.subjects[1] for person in (ann, mei, wen)] == ["Your scores", "您的得分", "您的得分"]
    for person, subject, body in (
        (ann, "Receipt for evaluation run a", "21 Jan 2030, 00:00 UTC"),
        (mei, "正式轮次提交结果 a", "接收时间： 2030年1月21日 00:00 UTC"),
        (wen, "正式輪次提交結果 a", "接收時間： 2030年1月21日 00:00 UTC"),
    ):
        assert subject in person.subjects[0]
        assert body in person.mail[0].body


def test_upload_errors_come_in_chinese_with_the_users_text_escaped(ann):
    choose(ann, "zh-hans")
    assert "压缩包已损坏或不完整" in ann.upload(b"PK\x03\x04broken", "runs.zip").text
    assert "赛后轮次将于 2030年2月20日 00:00 UTC 开放。" in ann.upload(run_text(), round="post").text
    outcome = ann.upload_many({"<b>_test_result_C.txt": run_text()}).text
    assert "本评测没有语料“&lt;b&gt;”。" in outcome


def test_a_ruling_is_in_each_readers_language_but_in_english_for_the_log_and_programs(
    ann, organizer, client, clock
):
    run = ann.submit()
    choose(ann, "zh-hant")
    choose(organizer, "zh-hans")
    page = organizer.do(f"/b/spring/organize/runs/{run.pk}/", "disqualify", reason="100% <copied>")
    english = "Disqualified by the organizers on 21 Jan 2030: 100% <copied>"
    assert language_of(page) == "en"
    assert LogEntry.objects.first().text.endswith(english)
    assert "主辦方於 2030年1月21日取消其資格：100% <copied>" in ann.mail[-1].body
    clock.to("results_public")
    response = client.get(RESULTS, headers=SIMPLIFIED)
    assert "组织者于 2030年1月21日取消其资格：100% &lt;copied&gt;" in response.text
    for address in (f"{RESULTS}?format=csv", RESULTS_API):
        assert ann.get(address).content == client.get(address).content


def test_a_note_without_translations_is_shown_in_english(ann):
    run = ann.submit()
    run.notes.create(text="From before the translations.")
    choose(ann, "zh-hans")
    assert "From before the translations." in ann.get(run.get_absolute_url()).text


def test_a_corrections_title_is_translated_until_the_organizers_rewrite_it(ann, bakeoff, client):
    corpus = ann.entry.corpus
    bakeoff.announcements.create(title=corpus.correction_title, body="Mended.", corrects=corpus)
    assert "News”的更正" in client.get("/b/spring/news/", headers=SIMPLIFIED).text
    Announcement.objects.update(title="Our own title")
    assert "Our own title" in client.get("/b/spring/news/", headers=SIMPLIFIED).text


def test_a_run_is_scored_in_its_uploaders_language(ann, monkeypatch):
    heard = []
    score = Scorer.score

    def listen_and_score(*args):
        heard.append(messages.gettext("Place"))
        return score(*args)

    monkeypatch.setattr(Scorer, "score", listen_and_score)
    Preference.objects.create(user=ann.user, language="zh-hans")
    ann.submit()
    assert heard == ["名次"]


def test_what_is_kept_for_all_readers_is_in_english():
    with translation.override("zh-hans"):
        assert by_content.get_or_compute(lambda: translation.gettext("Rank"), "a key") == "Rank"


def test_a_traditional_page_does_not_label_its_text_as_simplified(ann, bakeoff):
    bakeoff.description = "評測說明"
    bakeoff.save()
    assert '<span lang="zh">評測說明</span>' in ann.get("/b/spring/").text
    choose(ann, "zh-hant")
    for page in (ann.get("/b/spring/"), ann.upload(run_text(), round="post")):
        assert '<span lang="zh' not in page.text


def test_a_gap_in_djangos_own_catalogue_is_filled(client):
    page = client.post(
        "/accounts/signup/", {"email": "mei@example.org", "password1": "x"}, headers=SIMPLIFIED
    )
    assert "密码太短，至少须有 8 个字符。" in page.text


@pytest.mark.parametrize("language", ["zh-hans", "zh-hant"])
def test_no_label_hint_or_button_of_a_participants_form_stays_english(ann, stranger, language):
    """These words come from Python, where the check of the templates cannot see them."""
    run = ann.submit(run_text(20))
    paths = ["team/", "team/details/", "team/members/", "upload/", f"runs/{run.pk}/edit/"]
    pages = [(ann, f"/b/spring/{path}") for path in paths] + [(ann, ann.page)]
    pages += [(ann, "/account/tokens/"), (stranger, "/b/spring/team/")]
    pages += [(Browser(), f"/accounts/{path}/") for path in ("signup", "login", "password/reset")]
    labels = []
    for person, address in pages:
        page = person.get(address, headers={"Accept-Language": language})
        assert language_of(page) == language
        labels += texts(page, "main :is(label, legend, button, .hint, .helptext)")
    assert len(labels) > 50
    assert set(re.findall(r"[A-Za-z][a-z]+", " ".join(labels))) <= NAMES_AND_TERMS


@pytest.mark.parametrize(("language", "words"), [("zh-hans", "唯一的组织者"), ("zh-hant", "唯一的主辦人")])
def test_the_page_that_deletes_an_account_is_in_chinese(ann, bakeoff, language, words):
    bakeoff.organizers.add(ann.user)
    ann.user.set_password("a long enough phrase")
    ann.user.save()
    client = ann.client
    client.post("/accounts/reauthenticate/", {"password": "a long enough phrase"})
    page = client.get("/account/delete/", headers={"Accept-Language": language})
    [text] = texts(page, "main")
    assert words in text
    assert set(re.findall(r"[A-Za-z]+", text)) == {"Spring", "bakeoff", "Team", "ann"}


def test_a_class_is_not_translated_although_its_name_is_a_message(load, clock):
    truth = "".join(f"{number}\t{label}\n" for number, label in enumerate(["News", "Unseen"] * 20))
    run = "".join(f"{number}\tNews\n" for number in range(40))
    corpus = {"task": "label", "training": None, "development": None}
    bakeoff = load(truth=truth, corpus=corpus, runs=[{"team": "Rival", "task": "label", "text": run}]).bakeoff
    clock.to("results_public")
    page = Browser(headers=SIMPLIFIED).get(f"/b/{bakeoff.slug}/runs/{Run.objects.get().pk}/")
    groups = parse(page.text).select(".plot tbody th")
    assert {"News (20)", "Unseen (20)"} <= {group.text for group in groups}
