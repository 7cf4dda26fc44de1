"""Tag a test input with a pretrained model, and print the run. See docs/models.md."""

from itertools import pairwise
from typing import TextIO

import click
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer, PreTrainedModel, TokenizersBackend

from scoring.formats import columns, span_lines
from scoring.model_output import label_words

WINDOW_TOKENS = 512
OVERLAP_TOKENS = 128


def tag(words: list[str], tokenizer: TokenizersBackend, model: PreTrainedModel) -> list[str]:
    windows = tokenizer(
        words,
        is_split_into_words=True,
        truncation=True,
        max_length=WINDOW_TOKENS,
        stride=OVERLAP_TOKENS,
        return_overflowing_tokens=True,
        padding=True,
        return_tensors="pt",
    )
    with torch.inference_mode():
        logits = model(**{name: windows[name] for name in tokenizer.model_input_names}).logits
    word_ids = [windows.word_ids(number) for number in range(len(logits))]
    names = {int(number): label for number, label in (model.config.id2label or {}).items()}
    return label_words(word_ids, logits.argmax(-1), len(words), names)


def renamed(label: str, types: dict[str, str]) -> str:
    position, _, old = label.partition("-")
    if old not in types:
        return label
    return "O" if types[old] == "O" else f"{position}-{types[old]}"


@click.command()
@click.argument("test_input", type=click.File(encoding="utf-8-sig"))
@click.option("--model", "name", default="dslim/bert-base-NER", show_default=True, help="A name or a folder.")
@click.option("--rename", nargs=2, multiple=True, metavar="OLD NEW", help="Rename a type. O drops it.")
def main(test_input: TextIO, name: str, rename: list[tuple[str, str]]) -> None:
    """Print a run for TEST_INPUT, which has a token a line."""
    text = test_input.read()
    if "\t" in text or span_lines.recognises(text):
        raise click.UsageError("Give a test input with a token a line, and no tags or spans.")
    document = columns.read_tokens(text)
    tokenizer = AutoTokenizer.from_pretrained(name)
    if not isinstance(tokenizer, TokenizersBackend):
        raise click.UsageError("The model needs a fast tokenizer, since only those give word ids.")
    model = AutoModelForTokenClassification.from_pretrained(name)
    words = document.tokens()
    sentences = [words[start:end] for start, end in pairwise(document.sentences)]
    tags = [label for sentence in sentences for label in tag(sentence, tokenizer, model)]
    types = dict(rename)
    click.echo(columns.write(document, [renamed(label, types) for label in tags]).encode(), nl=False)


if __name__ == "__main__":
    main()
