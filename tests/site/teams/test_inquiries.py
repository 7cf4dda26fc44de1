"""Teams ask the organizers, who answer the team alone or everyone."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from submissions.domain.common import languages
from submissions.domain.teams import inquiries, members
from submissions.models import Bakeoff, Inquiry, LogEntry, Mail, Team
from tests.bakeoffs import TRUTH
from tests.site.accounts.steps import PERSONAL_DATA, delete
from tests.site.accounts.test_scrubbing import tables_with
from tests.site.browser import Browser, among, texts
from tests.site.people import Person

ASK = "/b/spring/team/inquiries/"
PUBLIC = "/b/spring/answers/"
ORGANIZE = "/b/spring/organize/"
QUESTION = "Our parser chokes on line 7.\nIs that meant?"
WORDING = "Is line 7 right?"


def ask(person, text=QUESTION):
    person.do(ASK, "ask", text=text)
    return f"{ORGANIZE}inquiries/{Inquiry.objects.latest('pk').pk}/"


def publish(organizer, page, answer="It is right.", **fields):
    return organizer.do(page, "save", answer=answer, readers="everyone", **{"public_text": WORDING} | fields)


def public_page():
    return Browser().get(PUBLIC).text


def test_a_question_waits_on_the_dashboard_until_the_team_alone_has_its_answer(ann, bo, organizer):
    assert "may publish your question" in ann.get(ASK).text
    page = ask(ann)
    assert "waits for an answer" in ann.get(ASK).text
    assert texts(organizer.get(ORGANIZE), ".tiles .warning")[0].startswith(
        "1 question to answer, the oldest from"
    )
    [mail] = organizer.mail
    assert "> Our parser chokes on line 7.\n> Is that meant?" in mail.body
    assert page in mail.body

    organizer.do(page, "save", answer="It is **meant**.", readers="team", is_mailed_to_all="on")
    assert "0 questions to answer" in texts(organizer.get(ORGANIZE), ".tiles li")
    assert "<strong>meant</strong>" in ann.get(ASK).text
    assert ann.subjects == ["The answer to your question"]
    assert "Only your team can read" in ann.mail[0].body
    assert bo.mail == []
    assert among(public_page() + bo.get(ASK).text, "chokes", "meant") == []


def test_a_public_answer_is_reworded_corrected_and_taken_back(ann, bo, organizer, clock):
    page = ask(ann)
    publish(organizer, page, is_mailed_to_all="on")
    assert PUBLIC in Browser().get("/b/spring/").text
    for shown in (public_page(), bo.mail[0].body):
        found = among(shown, WORDING, "It is right.", "chokes", "Team ann", "ann@", "Corrected")
        assert found == [WORDING, "It is right."]
    assert among(ann.get(ASK).text, "chokes", WORDING) == ["chokes", WORDING]

    assert "Nothing has changed" in publish(organizer, page).text
    clock.advance(hours=1)
    publish(organizer, page, "It is wrong.")
    assert among(public_page(), "It is right.", "It is wrong.", "Corrected") == ["It is wrong.", "Corrected"]

    organizer.do(page, "take_back")
    assert among(public_page(), WORDING, "It is wrong.") == []
    assert "It is wrong." in ann.get(ASK).text
    assert (len(ann.mail), len(bo.mail)) == (3, 1)
    log = LogEntry.objects.filter(team=ann.team).order_by("pk")
    assert [entry.text.partition(" the question of Team ann")[0] for entry in log] == [
        "Asked the organizers a question for Team ann.",
        "Published the answer to",
        "Corrected the public answer to",
        "Took back the public answer to",
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"public_text": "May TEAM\nANN use it?"},
        {"public_text": "请问Team ann可以用吗？"},
        {"answer": "Dear ann@example.org, yes."},
        {"answer": "Site 1 may."},
    ],
)
def test_what_names_the_asker_is_published_only_if_the_organizer_says_it_does_not(ann, organizer, fields):
    page = ask(ann)
    assert "is_name_harmless" not in organizer.get(page).text
    refused = publish(organizer, page, **fields)
    assert "would tell everyone who asked" in refused.text
    assert "is_name_harmless" in refused.text
    assert Inquiry.objects.waiting().exists()
    publish(organizer, page, is_name_harmless="on", **fields)
    assert Inquiry.objects.published().exists()


def test_a_name_within_a_longer_word_is_none(ann):
    assert inquiries.names_in("The team announced Site 12.", ann.team) == ""
    ann.team.name = "北大"
    assert inquiries.names_in("用BERT的北大NLP组, site 1", ann.team) == "“北大” and “site 1”"


def test_no_answer_hands_out_the_truth_and_a_public_one_needs_its_question(ann, organizer):
    page = ask(ann)
    assert "gives away 100%" in organizer.do(page, "save", answer=TRUTH, readers="team").text
    assert "gives away 100%" in publish(organizer, page, public_text=TRUTH).text
    assert "Write the question" in publish(organizer, page, public_text=" ").text
    assert Inquiry.objects.waiting().exists()
    assert ann.mail == []


def test_length_and_rate_are_limited_and_what_was_typed_stays(ann, bo, clock):
    assert "at most 2000 characters" in ann.do(ASK, "ask", text="x" * 2001).text
    for number in range(inquiries.QUESTIONS_A_DAY):
        ask(ann, f"Question {number}")
        clock.advance(minutes=1)
    refused = ann.do(ASK, "ask", text="One more")
    assert "10 questions in 24 hours" in refused.text
    assert texts(refused, "textarea") == ["One more"]
    ask(bo)
    clock.advance(hours=23, minutes=50)
    ask(ann, "One more")
    assert Inquiry.objects.count() == inquiries.QUESTIONS_A_DAY + 2


def test_the_longest_wait_is_on_top_and_no_list_queries_for_each_row(ann, organizer):
    def queries():
        clients = {ASK: ann.client, PUBLIC: Browser(), f"{ORGANIZE}inquiries/": organizer.client}
        with CaptureQueriesContext(connection) as captured:
            for address, client in clients.items():
                client.get(address)
        return len(captured)

    publish(organizer, ask(ann, "First"))
    for_one = queries()
    ask(ann, "Second")
    ask(ann, "Third")
    publish(organizer, ask(ann, "Fourth"))
    assert queries() == for_one
    assert texts(organizer.get(f"{ORGANIZE}inquiries/"), "tbody a") == ["Second", "Third", "Fourth", "First"]


def test_an_organizer_of_another_bakeoff_cannot_reach_a_question(ann, organizer, load):
    page = ask(ann)
    load(slug="autumn").bakeoff.organizers.add(organizer.user)
    assert organizer.get(page.replace("spring", "autumn")).status_code == 404


def test_a_person_gets_their_questions_and_deletion_takes_their_words(ann, organizer):
    lin = Person("lin")
    members.join(ann.team, lin.user)
    languages.remember(lin.user, "zh-hans", is_chosen=True)
    ask(lin, "Can ann@example.org join late?")
    organizer.do(ask(ann, "I am in hospital."), "save", answer="Get well.", readers="team")
    publish(organizer, ask(ann))
    ask(ann, "Is my visa letter ready?")
    listed = ann.get(PERSONAL_DATA).getvalue().decode()
    assert among(listed, "hospital", "Get well.", WORDING, "visa", "join late") == [
        "hospital",
        "Get well.",
        WORDING,
        "visa",
    ]

    delete(ann)
    for words in ("hospital", "chokes", "visa", "ann@example.org"):
        assert tables_with(words) == set()
    assert Mail.objects.filter(body__contains="join late").exists()
    assert among(lin.get(ASK).text, "Get well.", "join late") == ["Get well.", "join late"]
    assert WORDING in public_page()
    assert Inquiry.objects.waiting().count() == 1


def test_a_public_answer_outlives_its_team_and_can_still_be_changed(ann, bo, organizer):
    organizer.do(ask(ann, "In private."), "save", answer="Yes.", readers="team")
    page = ask(ann)
    publish(organizer, page)
    ann.do("/b/spring/team/members/", "leave")
    assert list(Team.objects.all()) == [bo.team]
    assert Inquiry.objects.get().text == ""
    publish(organizer, page, "It is wrong.", is_mailed_to_all="on")
    assert "It is wrong." in public_page()
    assert bo.subjects == ["An answer for all teams"]
    assert "no longer public" in organizer.do(page, "take_back").text
    assert WORDING not in public_page()


@pytest.mark.django_db(transaction=True)
def test_the_static_copy_has_the_public_answers_and_the_archive_has_all(ann, organizer, clock, tmp_path):
    def stored():
        fields = [
            field.name for field in Inquiry._meta.fields if not (field.is_relation or field.primary_key)
        ]
        return list(Inquiry.objects.filter(bakeoff__slug="spring").values("team__name", *fields))

    publish(organizer, ask(ann))
    organizer.do(ask(ann, "In private."), "save", answer="Between us.", readers="team")
    ask(ann, "Still open.")
    clock.to("results_public")
    call_command("static", "spring", tmp_path / "copy")
    assert "answers.html" in (tmp_path / "copy" / "index.html").read_text()
    copied = (tmp_path / "copy" / "answers.html").read_text()
    assert among(copied, WORDING, "chokes", "Between us.", "Ask the organizers") == [WORDING]

    before = stored()
    call_command("archive", "spring", tmp_path / "spring.zip")
    Bakeoff.objects.update(slug="old")
    call_command("load", tmp_path / "spring.zip")
    assert stored() == before
