"""`--answer KEY=VALUE`: the answers to what the organizers ask with each run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scoring import Refusal

PREFIX = "answer-"  # Before a question's key, it names the field of the upload.


def read(options: Sequence[str], all_questions: list[Any]) -> tuple[dict[str, str], dict[str, Path]]:
    """The upload's fields and files. What is missing or unknown is refused before anything is sent."""
    questions = {question["key"]: question for question in all_questions if question["asked"] == "run"}
    given: dict[str, str] = {}
    for option in options:
        key, equals, value = option.partition("=")
        key = key.strip().lower()
        if not equals:
            raise _refusal(f"--answer takes KEY=VALUE, and “{option}” has no “=”.", questions)
        if key not in questions:
            raise _refusal(f"There is no question “{key}” for a run.", questions)
        if key in given:
            raise Refusal(f"The question {key} is answered twice.")
        given[key] = value.strip()
    if missing := [key for key, question in questions.items() if question["required"] and not given.get(key)]:
        raise _refusal(f"A required answer is missing: {', '.join(missing)}. No attempt is used.", questions)

    fields = {}
    files = {}
    for key, value in given.items():
        if not value or questions[key]["kind"] != "file":
            fields[PREFIX + key] = value
        elif (path := Path(value).expanduser()).is_file():
            files[PREFIX + key] = path
        else:
            raise Refusal(f"The question {key} takes a file, and there is none at {value}.")
    return fields, files


def _refusal(cause: str, questions: dict[str, Any]) -> Refusal:
    if not questions:
        return Refusal(f"{cause} The organizers ask nothing with a run.")
    lines = [f"{cause} The organizers ask:"]
    for key, question in questions.items():
        options = ["yes", "no"] if question["kind"] == "yes_no" else question["choices"]
        need = "required" if question["required"] else "optional"
        audience = "private" if question["visibility"] == "private" else "public with the results"
        lines.append(f"  --answer {key}={'|'.join(options) or question['kind'].upper()}")
        lines.append(f"      {question['text']} ({need}, {audience})")
    return Refusal("\n".join(lines))
