"""The set of answers: a corpus's classes, tags or types. It is public, so a run can be checked against it."""

from collections.abc import Iterable, Mapping, Sequence

from scoring.formats.text import Text
from scoring.messages import gettext as _
from scoring.messages import gettext_noop, listed, paragraph
from scoring.refusal import Refusal, quote
from scoring.tasks import AnyTask
from scoring.tasks.parts import spelling

FEWEST_REFUSED = 3  # One or two strays show no habit, however short the run.
MOST_LISTED = 20
TITLES = {
    "labels": gettext_noop("Classes"),
    "tags": gettext_noop("Tags"),
    "types": gettext_noop("Entity types"),
}
MOSTLY_OUTSIDE = {
    "labels": gettext_noop("Most of the run's labels are not among the classes: {names}."),
    "tags": gettext_noop("Most of the run's tags are not among the corpus's: {names}."),
    "types": gettext_noop("Most of the run's entities have types that the corpus lacks: {names}."),
}
OUTSIDE = {
    "labels": gettext_noop("These labels are not among the classes, so they count as wrong: {names}."),
    "tags": gettext_noop("These tags are not among the corpus's, so they count as wrong: {names}."),
    "types": gettext_noop("These types are not among the corpus's, so they count as wrong: {names}."),
}
RESPELLED = gettext_noop("These were read as the corpus's, which differ only in case or form: {names}.")


def of_files(task: AnyTask, files: Iterable[Text]) -> list[str] | None:
    """None for a task whose answers are open."""
    return joined(task, map(task.answers_in, files)) if task.answer_kind else None


def joined(task: AnyTask, sets: Iterable[Iterable[str]]) -> list[str]:
    """Of two spellings that the task reads alike, that of the earlier set is kept."""
    names: set[str] = set()
    for answers in sets:
        earlier = set(map(spelling.as_typed, names)) if task.respells_answers else set()
        names |= {name for name in answers if spelling.as_typed(name) not in earlier}
    return sorted(names)


def training_warnings(task: AnyTask, truth: Text, training: Text) -> list[str]:
    true, known = ({*map(spelling.as_typed, task.answers_in(text))} for text in (truth, training))
    if not (true and known and true.isdisjoint(known)):
        return []
    return [
        f"The training data has none of the truth's {task.answer_kind}. Its own are: {_spell(sorted(known))}."
    ]


def check(task: AnyTask, given: Mapping[str, int], known: Sequence[str], notices: list[str]) -> None:
    """`given` has how often the run gives each answer."""
    others = sorted(given.keys() - set(known), key=lambda name: (-given[name], name))
    if not (others and known and task.answer_kind):
        return
    respell = spelling.respeller(known if task.respells_answers else [])
    repaired = [name for name in others if respell(name) != name]
    strays = [name for name in others if respell(name) == name]
    outside = sum(given[name] for name in strays)
    if outside >= FEWEST_REFUSED and 2 * outside > sum(given.values()):
        cause = _(MOSTLY_OUTSIDE[task.answer_kind]).format(names=_spell(strays[:5]))
        raise Refusal(paragraph(cause, _("Use these: {names}.").format(names=_spell(known))))
    if repaired:
        notices.append(_(RESPELLED).format(names=_spell(repaired)))
    if strays:
        notices.append(_(OUTSIDE[task.answer_kind]).format(names=_spell(strays)))


def _spell(names: Sequence[str]) -> str:
    shown = [quote(name) for name in names[:MOST_LISTED]]
    return listed(shown + ["…"] * (len(names) > MOST_LISTED))
