"""What the report makes of Markdown, notes, corrections and unsegmented text."""

from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup
from django.utils import translation
from markdown_it import MarkdownIt

from submissions.demo import texts
from submissions.domain.common.markdown import for_reader
from submissions.exchange.report.markup import LATEX, MARKDOWN, Written
from submissions.models import Announcement, Bakeoff, Corpus, Team
from tests.bakeoffs import run_text
from tests.site.datasets.cases import corpus_of
from tests.site.rounds.test_exports import Kind, exported

SOURCE = (
    "A **CRF** with *x_1*, <b>and</b> [code](https://example.org/a_b):\n\n3. `\\input` 50%\n4. two\n   - deep"
)


def report():
    return exported(Kind.REPORT)


def test_markdown_becomes_latex_and_the_rest_stays_text():
    written = LATEX.write(Written(SOURCE, "Lead_1."))
    assert written.startswith(r"Lead\_1. A \textbf{CRF} with \emph{x\_1}, \textless{}b\textgreater{}and")
    assert r"code (https://example.org/a\_b)" in written
    assert r"\item[3.] \texttt{\textbackslash{}input} 50\%" in written
    assert LATEX.write(Written("- " * 9 + "deep")).count(r"\begin{itemize}") == 3


def test_markdown_stays_markdown_without_html():
    page = BeautifulSoup(MarkdownIt().render(MARKDOWN.write(Written(SOURCE))), "html.parser")
    assert [page.select_one(tag).text for tag in ("strong", "em", "ol[start='3'] ul li")] == [
        "CRF",
        "x_1",
        "deep",
    ]
    assert "<b>and</b>" in page.text


def test_notes_stand_once_and_corrections_are_dated_in_order(load, clock):
    load(runs=[{"team": "Alder", "id": id, "text": run_text(wrong)} for id, wrong in (("a", 1), ("b", 2))])
    Team.objects.update(exclusion_note="No paper.", description="A **CRF**.")
    for day, body in ((3, "The *first*."), (4, "The second.")):
        made = Announcement.objects.create(
            bakeoff=Bakeoff.objects.get(), corrects=Corpus.objects.get(), body=body
        )
        Announcement.objects.filter(pk=made.pk).update(created_at=datetime(2026, 5, day, tzinfo=UTC))
    clock.to("results_public")
    files = report()
    assert r"A \textbf{CRF}." in files["systems.tex"]
    *_, left_out, first, second = files["tables/results-ws-news-closed.md"].strip().split("\n\n")
    assert left_out == "Alder a, b. The organizers have left this team out of the official ranking: No paper."
    assert first == "Correction, 3 May 2026, 00:00 UTC. The *first*."
    assert second == "Correction, 4 May 2026, 00:00 UTC. The second."
    assert files["teams/team-1.md"].count("No paper.") == 1
    assert "closed track, run a; " in files["teams/team-1.md"]


@pytest.mark.parametrize(
    ("truth", "has_words"),
    [("河水昨天夜里上涨了。\n今天早上山里下了大雪。\n", False), ("河水 上涨 了\n今天 下雪\n", True)],
)
def test_words_are_counted_only_where_spaces_part_them(load, clock, client, tmp_path, truth, has_words):
    (tmp_path / "source.txt").write_text("eins\nzwei\n")
    load(truth=truth, corpus=corpus_of("mt", input="source.txt", development=None, language="zh"))
    clock.to("results_public")
    page = BeautifulSoup(client.get(Corpus.objects.get().get_absolute_url()).text, "html.parser")
    for shown in (report()["tables/corpora-mt.md"], page.select_one(".figures").text):
        assert ("Characters" in shown, "Word" in shown) == (True, has_words)


def test_a_reader_gets_a_text_in_their_language(load, client):
    load()
    Bakeoff.objects.update(description=texts.markdown(texts.FINISHED))
    for language, version in zip(("en", "zh-Hans", "zh-Hant"), texts.FINISHED, strict=True):
        for address in ("/", "/b/spring/"):
            page = client.get(address, headers={"Accept-Language": language}).text
            assert [other for other in texts.FINISHED if other in page] == [version]
    with translation.override("zh-hant"):
        assert for_reader("Yes\r\n::: zh-Hans\r\n是") == "是"
    with translation.override("en"):
        assert for_reader("::: zh-Hans\n是\n::: zh-Hant\n對") == "是\n"


def test_the_participants_are_in_order_and_without_empty_columns(load, clock):
    load(runs=[{"team": name, "text": run_text(1)} for name in ("Lab 10", "Lab 2")])
    Team.objects.filter(name="Lab 2").update(affiliation="Qinghe")
    clock.to("results_public")
    files = report()
    assert files["tables/participation.csv"].lstrip("\ufeff").splitlines() == [
        "Team,Affiliation,ws news closed",
        "Lab 2,Qinghe,1",
        "Lab 10,,1",
    ]
    assert "“ws news” is Word segmentation: News." in files["tables/participation.md"]
    assert "Cr" not in files["tables/baselines-ws.csv"]


def test_a_word_list_with_a_stray_space_is_not_counted_as_sentences(load, clock, tmp_path):
    words = [f"河{chr(0x4E00 + number)}" for number in range(200)]
    (tmp_path / "words.txt").write_text("\n".join([*words, "上涨 了"]))
    load(corpus={"training": "words.txt"})
    clock.to("results_public")
    header, word_list, _ = report()["tables/corpora-ws.csv"].splitlines()
    assert header.split(",")[3:7] == ["Sentences", "Characters", "Words", "Word types"]
    assert word_list.split(",")[2:7] == ["Word list", "", "", "", "202"]
