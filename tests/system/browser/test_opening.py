"""In Chromium, the opening sentence agrees with the page's verdicts, with the JSON and with a plain bootstrap."""

from itertools import combinations

import numpy as np
import pytest
import tomli_w
from playwright.sync_api import expect
from scipy import stats

from tests.bakeoffs import SENTENCES, run_text
from tests.system import spring
from tests.system.people import PHONE, Person

pytestmark = [pytest.mark.slow, pytest.mark.takes(seconds=15)]

CORPORA = ["news", "web"]
# The share of each corpus's sentences that a team gets wrong.
ERROR_RATES = {
    "Alder": (0.25, 0.45),
    "Birch": (0.2, 0.02),
    "Cedar": (0.22, 0.9),
    "Dogwood": (0.8, 0.5),
    "Elm": (0.9, 0.9),
    "Fir": (0.3, 0.4),
}
RIGHT, WRONG = (run_text(wrong).splitlines(keepends=True)[0] for wrong in (0, 1))
EVIDENCE = [
    "It is significantly better than every other team.",
    "One other team cannot be separated from it.",
    "Two other teams cannot be separated from it.",
    "Three other teams cannot be separated from it.",
]


def mistakes():
    """By team, an array of corpora by sentences."""
    random = np.random.default_rng(2006)
    return {team: random.random((2, SENTENCES)) < np.c_[list(rates)] for team, rates in ERROR_RATES.items()}


def write_manifest(folder):
    runs = [
        {
            "team": team,
            "corpus": corpus,
            "text": "".join(WRONG if is_wrong else RIGHT for is_wrong in sentences),
        }
        for team, by_corpus in mistakes().items()
        for corpus, sentences in zip(CORPORA, by_corpus, strict=True)
    ]
    web = {"task": "ws", "slug": "web", "title": "Web", "truth": "truth.txt"}
    board = {"slug": "all", "title": "All texts", "corpora": ["ws/news", "ws/web"]}
    more = f"[[corpus]]\n{tomli_w.dumps(web)}\n[[board]]\n{tomli_w.dumps(board)}"
    return spring.write(folder, day=spring.AFTER_RESULTS, runs=runs, more=more)


def mean_f(is_wrong):
    """Over corpora. A sentence has four words, and a wrong one finds three of them with five tries."""
    wrong = is_wrong.sum(axis=-1)
    return np.mean(2 * (4 * SENTENCES - wrong) / (8 * SENTENCES + wrong), axis=0)


def plainly_judged(corpora):
    """The best team, its score and the teams that it does not beat, with none of the site's code."""
    wrong = {team: by_corpus[corpora] for team, by_corpus in mistakes().items()}
    draws = np.random.default_rng(1).integers(SENTENCES, size=(len(corpora), 5000, SENTENCES))
    scores = {team: mean_f(sentences) for team, sentences in wrong.items()}
    resampled = {team: mean_f(np.take_along_axis(wrong[team][:, None], draws, axis=2)) for team in wrong}
    p = {}
    for first, second in combinations(sorted(scores, key=scores.get, reverse=True), 2):
        error = np.std(resampled[first] - resampled[second])
        p[first, second] = 2 * stats.t.sf((scores[first] - scores[second]) / error, SENTENCES - 1)
    separated = set()
    for passed, pair in enumerate(sorted(p, key=p.get)):
        if p[pair] > 0.05 / (len(p) - passed):
            break
        separated.add(pair)
    best = max(scores, key=scores.get)
    return best, scores[best], {team for team in scores if team != best and (best, team) not in separated}


def test_the_opening_sentence_is_held_to_the_verdicts(embedded, browser, tmp_path):
    embedded.load(write_manifest(tmp_path))
    tables = [
        ("results/ws/news/closed", "runs", [0], "F"),
        ("results/ws/web/closed", "runs", [1], "F"),
        ("boards/all/closed", "teams", [0, 1], "mean F"),
    ]
    with embedded.serving() as site:
        reader = Person(browser, site.url, "reader")
        page = reader.page
        page.set_viewport_size(PHONE)
        sentences = []
        for address, key, corpora, measure in tables:
            best, score, rivals = plainly_judged(corpora)
            sentence = f"{best} has the best {measure}, {score:.4f}. {EVIDENCE[len(rivals)]}"
            sentences.append(sentence)

            first, *others = reader.get(f"/api/v1/bakeoffs/spring/{address}").json()[key]
            assert (first["team"], first["rank"]) == (best, 1)
            assert {row["team"] for row in others if row["not_separated_from_best"]} == rivals

            reader.open(f"/b/spring/{address}/")
            expect(page.locator(".opening")).to_have_text(sentence)
            expect(page.locator(".opening")).to_be_in_viewport(ratio=1)
            flagged = page.locator(".standings tbody tr").filter(
                has=page.locator(".flag", has_text="the best")
            )
            assert {name.strip() for name in flagged.locator(".team").all_text_contents()} == rivals
            beaten = page.locator(".matrix tbody tr").first.locator(".better")
            expect(beaten).to_have_count(len(others) - len(rivals))
            assert right_edge(page.locator(".standings tbody .ranking").first) <= PHONE["width"]

            reader.open(f"/b/spring/{address}/?sort=-team")
            expect(page.locator(".opening")).to_have_text(sentence)
        assert len({sentence.partition(". ")[2] for sentence in sentences}) > 1

        reader.open("/b/spring/results/")
        openings = page.locator(".opening")
        assert sorted(" ".join(text.split()) for text in openings.all_text_contents()) == sorted(sentences)
        assert max(map(right_edge, openings.all())) <= PHONE["width"]
        expect(openings.first).to_be_in_viewport(ratio=1)

        reader.follow("All texts, closed track")
        reader.finds_it_readable("board")
        reader.follow("Birch")
        reader.sees("All texts", "News", "Web", "1 of 6")
        reader.finds_it_readable("team")
    assert reader.faults == []


def right_edge(element):
    box = element.bounding_box()
    return box["x"] + box["width"]
