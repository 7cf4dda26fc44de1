"""What the runs together tell organizers about the truth."""

from submissions.models import Corpus
from tests import bakeoffs
from tests.bakeoffs import run_text
from tests.site.conftest import Participant, work


def test_organizers_learn_of_suspect_truth_and_of_twins(load, organizer):
    shared, right = "我们 喜 欢 春天 。\n", bakeoffs.TRUTH.splitlines(keepends=True)[0]
    texts = {f"T{n}": shared + run_text(10 * n).removesuffix(right) for n in range(1, 5)}
    load(runs=[{"team": team, "text": text} for team, text in (texts | {"Copy": texts["T4"]}).items()])
    address = "/b/spring/organize/corpora/ws/news/insights/"
    alone, corrected = organizer.get(address).context["tables"][0].verdicts.margins
    assert 0 < alone <= corrected
    organizer.do(address, "inspect")
    work()
    response = organizer.get(address)
    assert "Sentence 1: 4 teams have" in response.text
    assert [
        {own[side].entry.team.name for side in ("first", "second")} for own in response.context["twins"]
    ] == [{"T4", "Copy"}]
    assert "have changed since" not in response.text
    Participant("late", Corpus.objects.get().bakeoff).submit()
    assert "have changed since" in organizer.get(address).text
