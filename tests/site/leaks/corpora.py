"""A small corpus of each task, in editions that have the same input and other answers."""

import json
from operator import itemgetter
from random import Random

from tests.library.helpers import columns

ITEMS = FEW_ITEMS = 16
# Each is planted in one kind of file and nowhere else. A Chinese word changes its bytes with the encoding.
MARKERS = {
    "test answers": ("kestrel", "紅隼"),
    "proposed answers": ("merlin", "灰背"),
    "test classes": ("osprey", "魚鷹"),
    "test input": ("plover", "環頸"),
    "training data": ("dunlin", "濱鷸"),
    "development answers": ("avocet", "反嘴"),
    "withheld answers": ("bittern", "麻鷺"),
    "the team's runs": ("wagtail", "鶺鴒"),
    "the other team's runs": ("shrike", "伯勞"),
}
FIRST_CLASSES = ["A", *MARKERS["test classes"]]
TASKS = ["label", "qa", "mt", "ner", "ws", "joint", "pos", "sum"]


def marked(name):
    return " ".join(MARKERS[name])


def truth(task, edition, answer, classes, question="which", kept=()):
    """Editions differ in the answers, in their number and length, and in which classes they have.

    No edition's order predicts its answers, since teams may know whether the items got new ids.
    The items in `kept` are those of the first edition in any.
    """
    editions = [0 if number in kept else edition for number in range(ITEMS)]
    classes_by_item = [FIRST_CLASSES if number in kept else classes for number in range(ITEMS)]
    kinds = [of_item[_mixed(number, answer) % len(of_item)] for number, of_item in enumerate(classes_by_item)]

    def tagged(first, second):
        pairs = zip(editions, kinds, strict=True)
        return columns(*((second if of_item else first).format(kind) for of_item, kind in pairs))

    match task:
        case "label":
            lines = [f"{number},{question} {number},{kind}\n" for number, kind in enumerate(kinds)]
            return "id,text,label\n" + "".join(lines)
        case "qa":
            return _squad(
                [_answers(answer, _mixed(number, answer), editions[number]) for number in range(ITEMS)],
                question,
            )
        case "mt" | "sum":
            return _flights(answer, editions)
        case "ws":
            return "".join("海 水很 清。\n" if of_item else "海水 很 清 。\n" for of_item in editions)
        case "ner" | "pos":
            return tagged("河水/B-{0} 很/O 清/O", "河水/B-{0} 很/I-{0} 清/O")
        case "joint":
            return tagged("河水/B-{} 很清/O", "河/O 水很/B-{} 清/O")


def _mixed(number, answer):
    """Among more items, a regular cycle of answers would predict the next answer, and those of other files."""
    return number if number < FEW_ITEMS else Random(f"{answer} {number}").randrange(12)


def _answers(answer, number, edition):
    is_unanswerable = number % (2 + edition) == 0
    return [] if is_unanswerable else [f"{answer} {number % 3}"] * (1 + edition)


def _flights(bird, distances):
    return "".join(
        f"the {bird} flew {'far ' * distance}on day {day}\n" for day, distance in enumerate(distances)
    )


def source(question):
    return "".join(f"{question} Tag {number}\n" for number in range(ITEMS))


def run(task, word, quality=0, round="evaluation"):
    """It fits every edition. The word is too rare in it for a table of confusions."""
    subject = "湖水" if round == "practice" else "河水"
    kinds = [word.split()[-1]]
    kinds += ["AbBC"[number * (1 + quality) % 4] for number in range(1, ITEMS)]
    match task:
        case "label":
            return "id,label\n" + "".join(f"{number},{kind}\n" for number, kind in enumerate(kinds))
        case "qa":
            answers = {
                f"q{number}": f"{word} {number % 3}" if number > quality else "" for number in range(1, ITEMS)
            }
            return json.dumps(answers, ensure_ascii=False)
        case "mt" | "sum":
            return _flights(word, [quality] * ITEMS)
        case "ws" if round == "practice":
            return "春天 来了 。\n" * ITEMS
        case "ws":
            return "海水 很 清 。\n" * (ITEMS - 1 - quality) + "海 水很 清。\n" * (1 + quality)
        case "ner" | "pos":
            return columns(*(f"{subject}/B-{kind} 很/O 清/O" for kind in kinds))
        case "joint":
            return columns(*(f"{subject}/B-{kind} 很清/O" for kind in kinds))


def files(task, edition=0, withheld_edition=0, kept=()):
    """A corpus's files, by their keys in the manifest."""
    classes = FIRST_CLASSES if edition == 0 else ["A", "B", "C", "F"]
    truths = {
        "truth": truth(task, edition, marked("test answers"), classes, marked("test input"), kept),
        "development": _development_truth(task, withheld_edition),
    }
    if task in ("mt", "sum"):
        return truths | {"input": source(marked("test input")), "development_input": source("Quelle")}
    if task == "ws":
        return truths | {"training": "海水\n很\n"}
    # The set of answers is public. With these it is the same for every edition, whose own classes stay secret.
    all_classes = ["A", "B", "C", "F", *MARKERS["test classes"]]
    training = truth(task, 1, marked("training data"), all_classes, marked("training data"))
    return truths | {"training": _with_other_text(training)}


def _development_truth(task, withheld_edition):
    """Only that of `qa` is withheld from the teams."""
    if task == "ws":
        return "春天 来 了 。\n" * ITEMS
    if task == "qa":
        return truth(task, withheld_edition, marked("withheld answers"), ["A", "D", "E"], "where")
    return _with_other_text(truth(task, 0, marked("development answers"), ["A", "D", "E"]))


def _with_other_text(corpus):
    """Teams must not get the test's own sentences with their tags."""
    return corpus.replace("河", "湖")


def _squad(answer_lists, question):
    questions = [
        {
            "id": f"q{number}",
            "question": f"{question} {number}?",
            "answers": [{"text": text, "answer_start": 0} for text in answers],
            "is_impossible": not answers,
        }
        for number, answers in enumerate(answer_lists)
    ]
    if ITEMS == FEW_ITEMS:
        questions.sort(key=itemgetter("is_impossible"))  # As SQuAD 2.0 lists them.
    article = {"title": "Birds", "paragraphs": [{"context": "They fly.", "qas": questions}]}
    return json.dumps({"data": [article]}, ensure_ascii=False)
