"""Answers that come with a run."""

from submissions.models import Answer, AnswerFile, Run
from tests.bakeoffs import run_text
from tests.site.api.script import API, Script
from tests.site.browser import parse, texts
from tests.site.forms import upload
from tests.site.questions.steps import HOME, TEAM, answers, ask, edit, stored


def test_a_missing_answer_costs_no_attempt_and_the_next_form_starts_from_the_last(bakeoff, ann):
    ask(bakeoff, "lm", "run", kind="yes_no", required=True)
    ask(bakeoff, "model", "run")
    ask(bakeoff, "config", "run", kind="file", required=True)
    assert ann.upload(run_text(), check="only").context["has_passed"]
    refused = ann.upload(run_text(), **answers(model="A CRF"))
    assert "It used no attempt" in refused.text
    assert texts(refused, "[name=answer-model]") == ["A CRF"]
    assert not Run.objects.exists()

    page = ann.upload(run_text(), **answers(lm="no", model="A CRF", config=upload("c.yml", "a: 1")))
    assert texts(page, "#receipt .answers dd") == ["No private", "A CRF private", "c.yml private"]
    assert texts(page, "[name=answer-lm] [selected]") == ["No"]
    assert texts(ann.get(HOME + "upload/"), "[name=answer-model]") == ["A CRF"]
    ann.upload(run_text(1), label="b", **answers(lm="yes"), **{"keep-config": "on"})
    assert stored(run__label="b") == {"lm": "yes", "config": "c.yml"}
    assert AnswerFile.objects.count() == 1


def test_several_files_share_the_answers_also_one_that_waits(bakeoff, organizer, ann):
    ask(bakeoff, "model", "run", required=True)
    files = {"news_test_result_WS_C_a.txt": run_text(), "unknown.txt": run_text(1)}
    assert "need an answer" in ann.upload_many(files).text
    outcome = ann.upload_many(files, **answers(model="A CRF"))
    [(part, _)] = outcome.context["questions"]
    edit(organizer, "model", visibility="with_results")
    ask(bakeoff, "later", "run", required=True)
    ann.post(
        outcome.request["PATH_INFO"], {f"file{part.pk}-entry": ann.entry.pk, f"file{part.pk}-label": "b"}
    )
    assert stored(run__label="a") == stored(run__label="b") == {"model": "A CRF"}
    assert [answer.is_public for answer in Answer.objects.all()] == [False, False]


def test_a_form_that_called_a_question_private_is_not_taken_once_it_is_public(bakeoff, organizer, ann):
    ask(bakeoff, "model", "run")
    ann.upload(run_text(), **answers(model="Secret"))
    seen = parse(ann.get(ann.page).text).select_one("#upload [name=seen]")["value"]
    edit(organizer, "model", visibility="with_results")
    refused = ann.upload(run_text(), label="b", seen=seen, **answers(model="Secret"))
    assert "is now shown with the results" in refused.text
    assert Run.objects.count() == 1
    assert texts(ann.get(ann.page), "[name=answer-model]") == [""]


def test_answers_freeze_with_the_run_but_a_lacking_one_can_be_given(bakeoff, organizer, ann, clock):
    ask(bakeoff, "model", "run")
    ann.upload(run_text(), **answers(model="A CRF"))
    run = Run.objects.get()
    clock.to("scores_release")
    ask(bakeoff, "lm", "run", kind="yes_no", required=True)
    assert texts(ann.get(TEAM), "#unanswered li") == ["Lm?"]
    ann.do(f"{HOME}runs/{run.pk}/answers/", "save", **answers(model="A tree", lm="no"))
    assert Script(ann).client.post(f"{API}runs/{run.pk}/answers", answers(lm="yes")).status_code == 400
    assert stored() == {"model": "A CRF", "lm": "no"}
    assert texts(organizer.get(f"{HOME}organize/runs/{run.pk}/"), ".answers dd") == [
        "A CRF private",
        "No private",
    ]


def test_runs_that_organizers_bring_need_no_answers(load, bakeoff, ann):
    ask(bakeoff, "model", "run", required=True)
    ask(bakeoff, "plan", "entry", required=True)
    ann.do(ann.page + "answers/", "save", **answers(plan="A CRF"))
    assert (
        load(runs=[{"team": "Team ann", "text": run_text()}, {"team": "Elm", "text": run_text()}]).new_runs
        == 2
    )
    assert texts(ann.get(TEAM), "#unanswered") == []


def test_a_program_sends_answers_with_an_entry_and_a_run(bakeoff, ann):
    ask(bakeoff, "plan", "entry", required=True)
    ask(bakeoff, "lm", "run", kind="yes_no", required=True)
    script = Script(ann)
    assert script("put", "entries/ws/news/open").status_code == 400
    assert not ann.team.entries.filter(track="open").exists()
    assert script("put", "entries/ws/news/open", answers={"plan": "A CRF"}).status_code == 200
    assert script("put", "entries/ws/news/open").status_code == 200

    assert "lm = yes | no: Lm?" in script.send(run_text()).json()["error"]["message"]
    assert "no question “llm”" in script.send(run_text(), **answers(llm="no")).json()["error"]["message"]
    sent = [script.send(run_text(), **answers(lm=value)).status_code for value in ("True", "yes", "no")]
    assert sent == [201, 200, 201]
    several = {"files": upload("news_test_result_WS_C_x.txt", run_text(2))} | answers(lm="no")
    script.send("", "uploads", **several)
    given = [(answer["entry"], answer["value"]) for answer in script("get", "team/answers").json()["items"]]
    assert given == [("ws/news/open", "A CRF"), (None, "yes"), (None, "no"), (None, "no")]
