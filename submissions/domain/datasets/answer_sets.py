"""A corpus's set of answers: the classes, tags or types of all its files. Teams see it, and the check uses it."""

from scoring import answer_set, make_task
from submissions.models import Corpus, Split


def of_corpus(corpus: Corpus) -> list[str] | None:
    """None where answers are open."""
    editions = [corpus.edition(Split.TEST), corpus.edition(Split.DEVELOPMENT)]
    with_sets = [edition for edition in editions if edition and edition.answer_set]
    if not with_sets:
        return None
    task = make_task(corpus.task, options=with_sets[0].options)
    return answer_set.joined(task, [edition.answer_set or [] for edition in with_sets])
