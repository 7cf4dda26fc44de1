"""A corpus's `documents` file: one document id a sentence."""

from scoring.arrays import Ints, intern
from scoring.refusal import Refusal, count


def read(text: str, sentences: int) -> Ints:
    ids = [line.strip() for line in text.split("\n") if line.strip()]
    if len(ids) != sentences:
        raise Refusal(
            f"The file has {count(len(ids), 'id')} and the truth has {count(sentences, 'sentence')}. "
            "It needs one document id for each sentence, and no header."
        )
    return intern(ids)[0]
