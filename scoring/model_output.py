"""Between a model's subword pieces and a run: labels for words, and answers as text.

This file needs only NumPy, so that it can be copied into any project. Arguments may be lists, arrays or
tensors. Where a long text was cut into overlapping windows, give a row for each window, in the text's order.
"""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

__all__ = ["IGNORED", "Answer", "best_answer", "label_pieces", "label_words", "one_sequence"]

IGNORED = -100  # The label that PyTorch's cross-entropy skips.
PREFIXED = re.compile(r"(?P<position>[BIMELSU])[-_].+")
SUFFIXED = re.compile(r".+-(?P<position>[BIMELSU])")
BARE = re.compile(r"(?P<position>[BIMELSU])")

# Tensors cannot be named here without importing their library, so arguments are checked as they are read.
Values = Any
Names = Sequence[str] | Mapping[int, str]


class Answer(NamedTuple):
    """`text` is `context[start:end]`, and "" for no answer. `score` is its start logit plus its end logit."""

    text: str
    start: int
    end: int
    score: float


def label_pieces(
    word_ids: Values, labels: Values, names: Names | None = None, *, first_only: bool = False
) -> list[str | int]:
    """Spread the labels of words over the pieces of one window, for training.

    Special tokens get IGNORED. A word's first piece keeps its label, S and E included, since that is the
    piece that `label_words` reads. Later pieces get the inside form, I or M, or IGNORED with `first_only`.
    With `names`, such as a model's `config.id2label`, labels may be ids, and the result is always ids.
    """
    name_of = _name_table(names)
    by_word = [
        None if label == IGNORED else _name(label, name_of, "labels") for label in _list(labels, "labels")
    ]
    words = _words(word_ids, len(by_word))
    inside = _inside_forms(set(name_of.values()) or {label for label in by_word if label is not None})

    by_piece: list[str | None] = []
    for previous, word in pairwise([None, *words]):
        label = None if word is None else by_word[word]
        if label is not None and word == previous:
            label = None if first_only else inside.get(label, label)
        by_piece.append(label)
    if names is None:
        return [IGNORED if label is None else label for label in by_piece]

    id_of = {name: number for number, name in name_of.items()}
    for label in by_word:
        if label is not None and label not in id_of:
            raise ValueError(f"The label {label!r} is not in names.")
    for label in by_piece:
        if label is not None and label not in id_of:
            raise ValueError(f"A word's later pieces need {label!r}. Add it to names, or set first_only.")
    return [IGNORED if label is None else id_of[label] for label in by_piece]


def label_words(
    word_ids: Values, predictions: Values, word_count: int, names: Names | None = None, *, missing: str = "O"
) -> list[str]:
    """One label for each word of a text: that of its first piece. Predicted ids need `names`.

    A word that the tokenizer dropped or cut off gets `missing`, so that the run keeps every token.
    Of several windows, the one in which the word stands farthest from an edge decides.
    """
    if not _is_whole(word_count) or word_count < 0:
        raise ValueError(f"word_count must be the number of words, not {word_count!r}.")
    name_of = _name_table(names)
    labels = [missing] * word_count
    margins = [-1] * word_count
    opening_word = 0
    for window_ids, predicted in _windows(word_ids=word_ids, predictions=predictions):
        words = _words(window_ids, word_count)
        pieces = [(word, label) for word, label in zip(words, predicted, strict=True) if word is not None]
        if not pieces:
            continue
        if pieces[0][0] < opening_word:
            raise ValueError("The windows must be those of one text, in its order.")
        opening_word = pieces[0][0]
        for place, (word, label) in enumerate(pieces):
            is_first = place == 0 or word != pieces[place - 1][0]
            # A window may open in the middle of a word. The margin is then 0, so an earlier window wins.
            margin = min(place, len(pieces) - 1 - place)
            if is_first and margin > margins[word]:
                labels[word] = _name(label, name_of, "predictions")
                margins[word] = margin
    return labels


def one_sequence(word_ids: Values, sequence_ids: Values, sequence: int) -> list[int | None]:
    """The word ids of one sentence of a pair, 0 or 1, with None for the rest of the window."""
    words = _list(word_ids, "word_ids")
    sequences = _list(sequence_ids, "sequence_ids")
    _check_lengths("tokens", word_ids=words, sequence_ids=sequences)
    if sequence not in (0, 1):
        raise ValueError(f"sequence must be 0 or 1, not {sequence!r}.")
    return [
        word if sequence_id == sequence else None for word, sequence_id in zip(words, sequences, strict=True)
    ]


def best_answer(
    context: str,
    start_logits: Values,
    end_logits: Values,
    offsets: Values,
    sequence_ids: Values,
    *,
    max_tokens: int = 30,
    context_sequence: int = 1,
    no_answer_threshold: float | None = None,
    no_answer_token: int = 0,
) -> Answer:
    """The span of the context with the highest start logit plus end logit, over one question's windows.

    Every span of up to `max_tokens` is tried. Ties go to the earlier window, start and end, in that order.
    With a threshold, as for SQuAD 2.0, there is no answer if the score of `no_answer_token` beats the
    span's by more than that. Its lowest score counts, since a window that lacks the answer rightly says so.
    """
    if not isinstance(context, str):
        raise ValueError(f"context must be the text of one paragraph, not {type(context).__name__}.")
    if not _is_whole(max_tokens) or max_tokens < 1:
        raise ValueError(f"max_tokens must be a whole number of 1 or more, not {max_tokens!r}.")
    if no_answer_threshold is not None and math.isnan(no_answer_threshold):
        raise ValueError("no_answer_threshold must be a number or None, not NaN.")
    windows = _windows(
        start_logits=start_logits, end_logits=end_logits, offsets=offsets, sequence_ids=sequence_ids
    )
    # A context of white space or control characters may rightly have no tokens.
    if any(map(str.isalnum, context)) and not any(context_sequence in window[-1] for window in windows):
        raise ValueError(
            f"No token has the sequence id {context_sequence}. "
            "Tokenize the question and then the context as a pair, or set context_sequence."
        )

    best = Answer("", 0, 0, -math.inf)
    no_answer_score = math.inf
    for start_row, end_row, offset_row, sequences in windows:
        starts = _logits(start_row, "start_logits")
        ends = _logits(end_row, "end_logits")
        tokens = _context_tokens(sequences, context_sequence)
        bounds = _bounds(offset_row[tokens], len(context))
        answer = _best_in_window(context, starts[tokens], ends[tokens], bounds, max_tokens)
        if answer and answer.score > best.score:
            best = answer
        if no_answer_threshold is not None:
            _check_special(no_answer_token, sequences)
            no_answer_score = min(no_answer_score, float(starts[no_answer_token] + ends[no_answer_token]))
    if no_answer_threshold is not None and no_answer_score - best.score > no_answer_threshold:
        return Answer("", 0, 0, no_answer_score)
    return best


def _best_in_window(
    context: str,
    starts: NDArray[np.float64],
    ends: NDArray[np.float64],
    bounds: list[list[int]],
    max_tokens: int,
) -> Answer | None:
    # Some tokenizers make a token of a space. Alone it would read as no answer.
    is_visible = [bool(context[start:end].strip()) for start, end in bounds]
    if not any(is_visible):
        return None
    starts, ends = np.where(is_visible, [starts, ends], -np.inf)
    width = min(max_tokens, len(bounds))
    # By first token and length, so that no cell stands for a span that ends before it starts.
    scores = starts[:, None] + sliding_window_view(np.append(ends, np.full(width - 1, -np.inf)), width)
    first, further = divmod(int(scores.argmax()), width)
    if scores[first, further] == -np.inf:
        return None
    start, end = bounds[first][0], bounds[first + further][1]
    text = context[start:end].strip()
    start = context.index(text, start)
    return Answer(text, start, start + len(text), float(scores[first, further]))


def _context_tokens(sequences: list[Any], context_sequence: int) -> slice:
    count = sequences.count(context_sequence)
    first = sequences.index(context_sequence) if count else 0
    if sequences[first : first + count] != [context_sequence] * count:
        raise ValueError("In sequence_ids, the context's tokens must stand together.")
    return slice(first, first + count)


def _check_special(token: int, sequences: list[Any]) -> None:
    if not _is_whole(token) or not -len(sequences) <= token < len(sequences) or sequences[token] is not None:
        raise ValueError(
            f"no_answer_token must be the place of a special token such as [CLS], not {token!r}."
        )


def _bounds(offsets: list[Any], characters: int) -> list[list[int]]:
    if not offsets:
        return []
    bounds = _array(offsets, "offsets")
    if bounds.shape[1:] != (2,) or bounds.dtype.kind not in "iu":
        raise ValueError("offsets must hold a pair of whole numbers for each token of the context.")
    if bounds.min() < 0 or bounds.max() > characters:
        raise ValueError(f"The offsets do not fit a context of {characters} characters. Is it another text?")
    if (bounds[:, 1] < bounds[:, 0]).any() or (bounds[1:, 0] < bounds[:-1, 0]).any():
        raise ValueError("The offsets run backwards. Tokenize the context as one string, not as words.")
    return list(bounds.tolist())


def _logits(row: list[Any], what: str) -> NDArray[np.float64]:
    logits = _array(row, what)
    if logits.ndim != 1 or logits.dtype.kind not in "iuf":
        raise ValueError(f"{what} must hold one number for each token.")
    if not (logits < np.inf).all():
        raise ValueError(f"{what} holds NaN or infinity. Only minus infinity, which masks a token, is valid.")
    return logits.astype(np.float64)


def _array(row: list[Any], what: str) -> NDArray[Any]:
    try:
        return np.array(row)
    except ValueError:
        raise ValueError(f"The items of {what} differ in shape.") from None


def _words(word_ids: Values, word_count: int) -> list[int | None]:
    words = _list(word_ids, "word_ids")
    latest = -1
    for previous, word in pairwise([None, *words]):
        if word is None:
            continue
        if not _is_whole(word) or word < 0:
            raise ValueError(f"word_ids holds {word!r}. Each must be None or a whole number from 0.")
        if word >= word_count:
            raise ValueError(
                f"word_ids holds {word}, but the number of words is {word_count}. "
                "Was the text tokenized with is_split_into_words=True?"
            )
        if word <= latest and word != previous:
            raise ValueError("word_ids starts again, as in a sentence pair. Choose one with one_sequence.")
        latest = word
    return words


def _inside_forms(labels: set[str]) -> dict[str, str]:
    """For each label that marks a position in a span, the label of that span's middle."""
    # Among other labels, a lone letter is more likely a part of speech.
    is_bare = all(label == "O" or BARE.fullmatch(label) for label in labels)
    if is_bare:
        attempts = [BARE.fullmatch(label) for label in labels]
    else:
        attempts = [PREFIXED.fullmatch(label) or SUFFIXED.fullmatch(label) for label in labels]
    matches = [match for match in attempts if match]
    middle = "M" if any(match["position"] == "M" for match in matches) else "I"
    return {
        match.string: match.string[: match.start("position")] + middle + match.string[match.end("position") :]
        for match in matches
    }


def _name_table(names: Names | None) -> dict[int, str]:
    if names is None:
        return {}
    table = dict(names) if isinstance(names, Mapping) else dict(enumerate(_list(names, "names")))
    if not all(_is_whole(number) and isinstance(name, str) for number, name in table.items()):
        raise ValueError("names must be a list of labels, or map whole numbers to labels as id2label does.")
    return table


def _name(label: Any, name_of: dict[int, str], what: str) -> str:
    if isinstance(label, str):
        return str(label)
    if not _is_whole(label):
        raise ValueError(
            f"{what} must hold strings or ids, not {type(label).__name__}. Of logits, take the argmax."
        )
    if label not in name_of:
        raise ValueError(f"{what} holds the id {label}, which has no name. Give every label in names.")
    return name_of[label]


def _windows(**arguments: Values) -> list[tuple[list[Any], ...]]:
    """The arguments' rows, window by window. The first argument shows whether there is only one."""
    lists = {what: _list(values, what) for what, values in arguments.items()}
    leading = next(iter(lists.values()))
    if not leading or not _is_row(leading[0]):
        lists = {what: [values] for what, values in lists.items()}
    for what, rows in lists.items():
        if not all(map(_is_row, rows)):
            raise ValueError(f"{what} needs a row for each window, as {next(iter(lists))} has.")
    _check_lengths("windows", **lists)
    windows = [tuple(map(_list, rows, lists)) for rows in zip(*lists.values(), strict=True)]
    for window in windows:
        _check_lengths("tokens", **dict(zip(lists, window, strict=True)))
    return windows


def _check_lengths(unit: str, **lists: list[Any]) -> None:
    if len(set(map(len, lists.values()))) > 1:
        lengths = ", ".join(f"{what} has {len(values)}" for what, values in lists.items())
        raise ValueError(f"The numbers of {unit} differ: {lengths}.")


def _list(values: Values, what: str) -> list[Any]:
    if not _is_row(values):
        raise ValueError(f"{what} must be a list or an array, not {type(values).__name__}.")
    # Unlike np.asarray, tolist also reads a tensor that is on a GPU or has a gradient.
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _is_row(value: Any) -> bool:
    return getattr(value, "ndim", 0) > 0 or (isinstance(value, Sequence) and not isinstance(value, str))


def _is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
