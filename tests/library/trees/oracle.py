"""The rules of CoNLL 2018, plain and slow, and runs with every kind of error."""

from dataclasses import dataclass
from functools import cache
from random import Random

FUNCTION_RELATIONS = {"aux", "case", "cc", "clf", "cop", "det", "mark", "punct"}
RELATIONS = ["nsubj", "obj", "nmod", "nmod:poss", "det", "case", "punct", "aux:pass"]
TAGS = ["NOUN", "VERB", "ADP"]


@dataclass(eq=False)
class Word:
    form: str
    start: int
    end: int
    is_part: bool  # Of a multiword token.
    tag: str
    relation: str
    head: "Word | None" = None


def rows_of(text):
    blocks = (
        [line.split("\t") for line in block.split("\n") if line and line[0] != "#"]
        for block in text.split("\n\n")
    )
    return [[row for row in rows if "." not in row[0]] for rows in blocks if rows]


def read(text: str) -> list[Word]:
    words, start, end = [], 0, 0
    for rows in rows_of(text):
        by_id, heads, last_part = {"0": None}, [], 0
        for id, form, _, tag, _, _, head, relation, _, _ in rows:
            is_part = "-" not in id and int(id) <= last_part
            if not is_part:
                form = "".join(form.split())
                start, end = end, end + len(form)
            if "-" in id:
                last_part = int(id.split("-")[1])
            else:
                by_id[id] = Word(form.lower(), start, end, is_part, tag, relation.split(":")[0])
                heads.append((by_id[id], head))
        for word, head in heads:
            word.head = by_id[head]
            words.append(word)
    return words


def common(true, given):
    @cache
    def best(t, g):
        if t == len(true) or g == len(given):
            return ()
        if true[t].form == given[g].form:
            return ((given[g], true[t]), *best(t + 1, g + 1))
        return max(best(t + 1, g), best(t, g + 1), key=len)

    return best(0, 0)


def align(truth, run):
    """From each paired word of the run to its true word."""
    true, given, pairs = truth[::-1], run[::-1], {}

    def reaches(words, end):
        return words and (words[-1].start < end if words[-1].is_part else words[-1].end <= end)

    def earlier():
        return true if true and (not given or true[-1].start <= given[-1].start) else given

    while true and given:
        if true[-1].is_part or given[-1].is_part:
            leading, other = (true, given) if true[-1].is_part else (given, true)
            end = leading[-1].end
            if not other[-1].is_part and other[-1].start < leading[-1].start:
                other.pop()
            true_span, given_span = [], []
            while reaches(true, end) or reaches(given, end):
                side = earlier()
                word = side.pop()
                (true_span if side is true else given_span).append(word)
                end = max(end, word.end) if word.is_part else end
            pairs.update(common(true_span, given_span))
        elif (true[-1].start, true[-1].end) == (given[-1].start, given[-1].end):
            pairs[given.pop()] = true.pop()
        else:
            earlier().pop()
    return pairs


def metrics(truth: list[Word], run: list[Word]) -> dict[str, float]:
    pairs = align(truth, run)
    headed = [
        (true, given)
        for given, true in pairs.items()
        if (given.head and pairs.get(given.head, "")) is true.head
    ]
    labelled = [true for true, given in headed if true.relation == given.relation]
    total = len(truth) + len(run)
    content = sum(word.relation not in FUNCTION_RELATIONS for word in truth + run)
    return {
        "las": 2 * len(labelled) / total,
        "uas": 2 * len(headed) / total,
        "clas": 2 * sum(word.relation not in FUNCTION_RELATIONS for word in labelled) / (content or 1),
        "upos": 2 * sum(true.tag == given.tag for given, true in pairs.items()) / total,
        "words": 2 * len(pairs) / total,
    }


def random_trees(rng: Random, text: str) -> str:
    """Any tokens, words, sentences and trees over this text. Few letters make many ties between forms."""
    lines = []
    while text:
        tokens = []
        while text and len(tokens) < rng.randint(1, 8):
            size = rng.choice([1, 1, 2, 3])
            parts = (
                rng.choices(["a", "b", "A", "ab", "a b"], k=rng.randint(1, 3)) if rng.random() < 0.3 else []
            )
            tokens.append((rng.choice(["", "", " "]).join(text[:size]), parts))
            text = text[size:]
        number = 0
        for form, parts in tokens:
            if parts:
                lines.append(f"{number + 1}-{number + len(parts)}\t{form}" + "\t_" * 8)
            for word in parts or [form]:
                head = rng.randint(max(1, number - 1), number) if number else 0
                number += 1
                lines.append(
                    f"{number}\t{word}\t_\t{rng.choice(TAGS)}\t_\t_\t{head}\t{rng.choice(RELATIONS)}\t_\t_"
                )
            if rng.random() < 0.05:
                lines.append(f"{number}.1\tgone" + "\t_" * 8)
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def with_errors(rng: Random, text: str, share: float = 0.1) -> str:
    """A parser's run for a treebank: some tags, relations and heads are wrong, and so are some multiword tokens."""
    lines = []
    for rows in rows_of(text):
        heads = {row[0]: row[6] for row in rows}
        last_part = 0
        for id, form, _, tag, _, _, head, relation, _, _ in rows:
            if "-" in id:
                last_part = int(id.split("-")[1])
            elif int(id) <= last_part and rng.random() < share / 2:
                form = rng.choice([form + "x", form.upper(), rng.choice(rows)[1]])
            if "-" not in id:
                tag = rng.choice(TAGS) if rng.random() < share else tag
                relation = rng.choice(RELATIONS) if rng.random() < share else relation
                head = heads[head] if rng.random() < share and heads.get(head, "0") != "0" else head
            lines.append(f"{id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "".join(f"{line}\n" for line in lines)
