"""What the runs together tell organizers about the truth."""

from submissions.domain.results import truth_audit
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Job
from tests import bakeoffs
from tests.bakeoffs import run_text
from tests.site.people import Participant
from tests.site.steps import work


def test_organizers_learn_of_suspect_truth_and_of_twins(load, organizer):
    shared = "我们 喜 欢 春天 。\n"
    right = bakeoffs.TRUTH.splitlines(keepends=True)[0]
    texts = {f"T{number}": shared + run_text(10 * number).removesuffix(right) for number in range(1, 5)}
    load(runs=[{"team": team, "text": text} for team, text in (texts | {"Copy": texts["T4"]}).items()])
    address = "/b/spring/organize/corpora/ws/news/insights/"
    alone, corrected = organizer.get(address).context["tables"][0].verdicts.margins
    assert 0 < alone <= corrected
    organizer.do(address, "inspect")
    work()
    response = organizer.get(address)
    assert "Sentence 1: 4 teams have" in response.text
    [twins] = response.context["twins"]
    assert {twins["first"].entry.team.name, twins["second"].entry.team.name} == {"T4", "Copy"}
    assert "have changed since" not in response.text
    Participant("late", Corpus.objects.get().bakeoff).submit()
    assert "have changed since" in organizer.get(address).text


def test_an_inspection_is_made_once_and_is_gone_after_a_correction(load, organizer, clock):
    bakeoff = load(runs=[{"team": "Alder", "text": run_text(10)}]).bakeoff
    inspections = Job.objects.filter(kind=Job.Kind.INSPECT)
    truth_audit.start(Viewer(bakeoff, organizer.user, clock.now), Corpus.objects.get())
    job = inspections.get()
    truth_audit.start(Viewer(bakeoff, organizer.user, clock.now), Corpus.objects.get())
    work()
    truth_audit.delete_old()
    assert truth_audit.latest(Corpus.objects.get()) == job

    load(truth=run_text(5))
    assert truth_audit.latest(Corpus.objects.get()) is None
    truth_audit.delete_old()
    assert not inspections.exists()
