"""The organizers' questions in a `World`, with the team's private and public answers."""

from scoring import File
from submissions.domain.organizing import questions
from submissions.domain.questions import answering, drafts, subjects
from submissions.models import Answer, Run

# Each is planted in one kind of answer and nowhere else.
MARKERS = {
    "the team's private answers": ["nightjar", "firecrest", "redshank", "stonechat", "hawfinch"],
    "the team's public answers": ["goldeneye", "crossbill", "whimbrel"],
}


def ask_and_answer(world):
    team = world.teams["team"]
    run = Run.objects.get(pk=world.ids_by_task[world.tasks[0]]["run"])
    private = _answer(world, team, "signed", File("nightjar.pdf", b"firecrest"), kind="file")
    _answer(world, run.entry, "budget", "redshank")
    _answer(world, run, "remarks", "stonechat")
    _answer(world, run, "opened", "hawfinch")
    questions.change(world.viewer(), world.bakeoff.questions.get(key="opened"), visibility="as_column")
    _answer(world, team, "motto", "goldeneye", visibility="with_results")
    _answer(world, run, "model", "crossbill", visibility="as_column")
    _answer(world, run, "lm", "yes", kind="yes_no", visibility="as_column")
    public = _answer(
        world, run.entry, "poster", File("poster.pdf", b"whimbrel"), kind="file", visibility="with_results"
    )
    world.ids |= {"private_answer": private.pk, "public_answer": public.pk}


def _answer(world, subject, key, given, **settings):
    asked = subjects.asked_of(subject)
    question = questions.add(world.viewer(), key, text=f"{key.title()}?", asked=asked, **settings)
    member = world.viewer("team")
    answering.change(member, subject, [drafts.check(member, question, given)])
    return Answer.objects.get(question=question)
