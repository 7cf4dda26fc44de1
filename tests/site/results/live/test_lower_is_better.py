"""Where lower is better, a record and a gain are falls."""

from datetime import timedelta

from submissions.models import Membership, Team
from tests.bakeoffs import DAYS, START
from tests.site.browser import parse, texts
from tests.site.results.live.conftest import LIVE
from tests.site.results.test_any_metric import OUTPUTS, PAGE, SCORES, table

NUMBERS = {"task": "number", "language": "", "encoding": "", "training": "", "development": None}


def test_the_plot_and_the_progress_follow_the_lowest_error(load, clock, stranger):
    opening = START + timedelta(days=DAYS["test_release"])
    runs = [
        {"id": system, "text": table(OUTPUTS[system]), "received": opening + timedelta(hours=hour)}
        | {"task": "number", "team": "Alder"}
        for hour, system in enumerate(["Far", "Shifted", "Close"])
    ]
    clock.advance(days=1)
    bakeoff = load(more=LIVE, truth=table(SCORES), corpus=NUMBERS | {"rank_by": "rmse"}, runs=runs).bakeoff
    page = stranger.get(PAGE)
    first, last = map(float, texts(page, ".records td.figure"))
    assert 0 < last < first
    assert last == float(texts(page, "tbody .ranking")[0])
    first_depth, last_depth = (float(dot["cy"][:-1]) for dot in parse(page.text).select(".over-time circle"))
    assert first_depth < last_depth

    Membership.objects.create(bakeoff=bakeoff, team=Team.objects.get(), user=stranger.user)
    entry_page = stranger.get("/b/spring/entries/number/news/closed/")
    _, worse, better = texts(entry_page, ".progress tbody .gain")
    assert worse.startswith("+") and worse.endswith("no gain")
    assert better.startswith("−") and better.endswith("beyond the noise")
