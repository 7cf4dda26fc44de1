"""Answer the questions of a test input with a pretrained model, and print the run. See docs/models.md."""

import json
from typing import TextIO

import click
import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer, PreTrainedModel, TokenizersBackend

from scoring import Refusal
from scoring.formats import squad
from scoring.model_output import best_answer

MODEL = "distilbert/distilbert-base-cased-distilled-squad"
WINDOW_TOKENS = 384
OVERLAP_TOKENS = 128
QUESTION_TOKENS = 64


def shortened(question: str, tokenizer: TokenizersBackend) -> str:
    """Every window repeats the question, so a long one would leave no room for the context."""
    offsets = tokenizer(question, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
    return question[: offsets[QUESTION_TOKENS][0]] if len(offsets) > QUESTION_TOKENS else question


def answer(
    question: squad.Question, tokenizer: TokenizersBackend, model: PreTrainedModel, threshold: float | None
) -> str:
    windows = tokenizer(
        shortened(question.text, tokenizer),
        question.context,
        truncation="only_second",
        max_length=WINDOW_TOKENS,
        stride=OVERLAP_TOKENS,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
        padding=True,
        return_tensors="pt",
    )
    with torch.inference_mode():
        output = model(**{name: windows[name] for name in tokenizer.model_input_names})
    sequence_ids = [windows.sequence_ids(number) for number in range(len(output.start_logits))]
    best = best_answer(
        question.context,
        output.start_logits,
        output.end_logits,
        windows["offset_mapping"],
        sequence_ids,
        no_answer_threshold=threshold,
    )
    return best.text


@click.command()
@click.argument("test_input", type=click.File(encoding="utf-8-sig"))
@click.option("--model", "name", default=MODEL, show_default=True, help="A name or a folder.")
@click.option("--no-answer-threshold", "threshold", type=float, help="For a SQuAD 2.0 model. Start with 0.")
def main(test_input: TextIO, name: str, threshold: float | None) -> None:
    """Print a run for TEST_INPUT, a SQuAD file without answers."""
    try:
        questions = squad.read(test_input.read(), with_answers=False)
    except Refusal as refusal:
        raise click.UsageError(str(refusal)) from None
    tokenizer = AutoTokenizer.from_pretrained(name)
    if not isinstance(tokenizer, TokenizersBackend):
        raise click.UsageError("The model needs a fast tokenizer, since only those give offsets.")
    model = AutoModelForQuestionAnswering.from_pretrained(name)
    run = {question.id: answer(question, tokenizer, model, threshold) for question in questions}
    click.echo(json.dumps(run, ensure_ascii=False, indent=0).encode())


if __name__ == "__main__":
    main()
