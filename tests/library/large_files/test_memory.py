import pytest

from scoring import Checker, File, Scorer, make_task
from scoring.analysis import Analyst
from scoring.tasks import BUILT_IN
from tests.library.custom.scorers import METRICS, function
from tests.library.helpers import bytes_held_by, file
from tests.library.test_qa import squad


def test_a_text_can_keep_only_what_was_parsed_and_still_be_read():
    source = File("truth", ("河水 " * 100_000).encode("gb18030"))

    def parsed():
        text = source.decode("gb18030")
        assert text.parse_once(len) == 300_000
        return text

    def slimmed():
        text = parsed()
        text.keep_only_parsed(source, "gb18030")
        return text

    assert bytes_held_by(slimmed) < bytes_held_by(parsed) - 500_000
    assert slimmed().content == "河水 " * 100_000


def assert_footprint_bounds_the_memory(make, use):
    """The site asks for the footprint before the first use. Too large a one would waste its cache."""

    def used():
        prepared = make()
        use(prepared)
        return prepared

    allocated = bytes_held_by(used)
    assert allocated <= make().footprint() <= 8 * allocated


def truth_for(task):
    if task == "qa":
        return file(squad(*([f"answer {number}"] for number in range(1500))))
    if task in ("label", "custom"):
        line = "{0},class{1}\n"
    elif task == "multilabel":
        line = "{0},a;b;c{1}\n"
    elif task == "number":
        line = "{0},{1}.{0}\n"
    elif task == "spans":
        line = '{{"id": "s{0}", "text": "w{0} is a word.", "spans": [[0, 2, "X{1}"]]}}\n'
    elif task == "retrieval":
        line = "q{0} document{0} {1}\n"
    elif task == "parse":
        line = "1\tw{0}\t_\tX\t_\t_\t0\troot\t_\t_\n2\tword\t_\tX\t_\t_\t1\tdep\t_\t_\n\n"
    elif task in ("ner", "joint", "pos", "wspos"):
        line = "w{0} B-X\nis O\n\n"
    else:
        line = "w{0} is a word{1}.\n"
    return file("".join(line.format(number, number % 3) for number in range(1500)))


def run_for(task):
    return file('{"q0": "answer"}') if task == "qa" else truth_for(task)


@pytest.mark.parametrize("kind", [Scorer, Analyst])
@pytest.mark.parametrize("task", BUILT_IN)
def test_a_scorers_footprint_bounds_its_memory(kind, task):
    truth, run = truth_for(task), run_for(task)
    scorer = function(metrics=METRICS) if task == "custom" else None
    assert_footprint_bounds_the_memory(
        lambda: kind(make_task(task), truth, scorer=scorer), lambda prepared: prepared.score([run])
    )


@pytest.mark.parametrize("task", ["ws", "ner", "qa", "mt", "spans", "retrieval", "label"])
def test_a_checkers_footprint_bounds_its_memory(task):
    test_input = file(Scorer(make_task(task), truth_for(task)).input)
    run = run_for(task)
    assert_footprint_bounds_the_memory(
        lambda: Checker(make_task(task), test_input), lambda checker: checker.check(run)
    )
