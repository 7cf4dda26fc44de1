"""The organizers' forms for ratings."""

from tests.site.sending.cases import Case, Step
from tests.site.sending.organizer_cases import COLLEAGUE, HOME, ME, workers

DATA = HOME + "corpora/mt/birds/"


def rate_one_item(walk):
    items = b"".join(walk.browser(ME).get(DATA + "items.csv").streaming_content).decode()
    header, first_row = items.splitlines()[:2]
    walk.ids["ratings"] = f"{header},fluency\n{first_row},3\n"


rate = Step(ME, DATA, "rate", ratings=("ratings.csv", "{ratings}"))
rated = [workers, rate_one_item, rate, workers, Step(ME, DATA, "apply", note="Rated."), workers]

CASES = [
    Case(rate, rate.by(COLLEAGUE), "Other data was proposed", before=[workers, rate_one_item]),
    Case(Step(ME, DATA, "remove_ratings"), rate.by(COLLEAGUE), "Other data was proposed", before=rated),
]
