from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.helpers import columns, file, metrics_of_any, refusal, score, scorer
from tests.library.samples import CONLLU

SLASHED = "and/or/CONJ //PUNCT go/VERB\nit/PRON\n"
FORMS = [SLASHED, CONLLU, CONLLU.replace("\n", "\r\n"), columns(*SLASHED.splitlines())]
word, tag = st.sampled_from("abcde"), st.sampled_from(["N", "V", "B-X"])


@given(
    st.lists(st.tuples(word, tag, tag), min_size=1, max_size=12),
    st.lists(st.tuples(word, tag), min_size=1, max_size=6),
)
def test_equals_a_plain_version(tokens, training):
    def tags_in_training(word):
        return len({tag for known, tag in training if known == word})

    def share(keep):
        rights = [true == predicted for word, true, predicted in tokens if keep(tags_in_training(word))]
        return mean(rights) if rights else None

    truth, run = (columns(" ".join(f"{token[0]}/{token[side]}" for token in tokens)) for side in (1, 2))
    metrics = metrics_of_any("pos", truth, run, columns(" ".join(map("/".join, training))))
    del metrics["macro_f1"]  # It is held to scikit-learn's elsewhere.
    assert metrics == pytest.approx(
        {
            "accuracy": share(lambda tags: True),
            "oov_accuracy": share(lambda tags: tags == 0),
            "ambiguous_accuracy": share(lambda tags: tags > 1),
        }
    )


@pytest.mark.parametrize("truth", FORMS, ids=range(4))
@pytest.mark.parametrize("run", FORMS, ids=range(4))
def test_any_format_can_meet_any_other(truth, run):
    assert scorer("pos", truth).input == "and/or\n/\ngo\n\nit\n\n"
    assert (
        score("pos", truth, run.replace("VERB", "NOUN").replace("PRON", "pron")).metrics["accuracy"] == 0.75
    )


def test_a_word_list_gives_only_the_unknown_words():
    metrics = score("pos", SLASHED, SLASHED.replace("VERB", "X"), training="it\n/\n").metrics
    assert (metrics["oov_accuracy"], metrics["ambiguous_accuracy"]) == (0.5, None)


def test_baseline_takes_the_most_frequent_tag():
    baseline = scorer("pos", "go/X it/X new/X").checker.baseline(file("go/N go/V go/V it/P a/N b/N"))
    assert baseline == columns("go/V it/P new/N")


@pytest.mark.parametrize(
    ("run", "line", "cause"),
    [
        (SLASHED.replace("/PRON", ""), 2, "“it” has no tag"),
        (CONLLU[:-12], 9, "CoNLL-U needs 10"),
        (columns("and/or/_ //_ go/_ it/_"), 1, "fourth column"),
    ],
    ids=range(3),
)
def test_a_bad_run_is_refused_with_line_and_cause(run, line, cause):
    refused = refusal("pos", SLASHED, run)
    assert refused.line == line
    assert cause in refused.cause


@pytest.mark.parametrize("extra", ["checked", "0.9{}"])
def test_a_note_or_a_confidence_beside_the_tags_is_left_out(extra):
    rows = [(f"w{number}", "NV"[number % 2], extra.format(number)) for number in range(12)]
    truth = "".join(f"{word}\t{tag}\n" for word, tag, _ in rows)
    note_last = "".join(f"{word}\t{tag}\t{note}\n" for word, tag, note in rows)
    tag_last = "".join(f"{word}\t{note}\t{tag}\n" for word, tag, note in rows)
    assert score("pos", truth, note_last).metrics["accuracy"] == 1
    assert score("pos", truth, tag_last).metrics["accuracy"] == 1
