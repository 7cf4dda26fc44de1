"""The forms for a bakeoff's rounds."""

from tests.site.sending.cases import CONFLICT, Case, Step
from tests.site.sending.organizer_cases import COLLEAGUE, HOME, ME

ROUNDS = HOME + "rounds/"
EXTRA = ROUNDS + "extra/change/"
AT_ONCE = {"opens": "training_release", "closes": "never", "scores": "at_once", "table": "at_once"}

add = Step(ME, ROUNDS + "new/", "add", title="Extra", slug="extra", split="development", **AT_ONCE)
limit = Step(COLLEAGUE, EXTRA, "save", total="7")
restart = Step(ME, ROUNDS, "start", shape="blind")

CASES = [
    Case(restart, limit, "The rounds were changed", before=[add]),
    Case(add, add.by(COLLEAGUE), "has a round extra already"),
    Case(Step(ME, EXTRA, "save", title="More"), limit, before=[add]),
    Case(limit.by(ME, total="8"), limit, CONFLICT + " “7”", before=[add]),
    Case(Step(ME, EXTRA, "delete"), limit, "The round was edited", before=[add]),
]
