"""The answers that one person has given, for the download of their data."""

import base64
from typing import Any

from django.contrib.auth.models import User

from submissions.models import Answer, AnswerFile


def records(user: User, slugs: dict[int, str]) -> dict[str, list[dict[str, Any]]]:
    """An answer that a teammate has changed since is no longer this person's."""
    answers = Answer.objects.filter(given_by=user).select_related("question", "entry__corpus")
    files = AnswerFile.objects.filter(sent_by=user).order_by("pk")
    return {
        "answers": [
            {
                "bakeoff": slugs.get(answer.question.bakeoff_id),
                "question": answer.question.text if answer.question.bakeoff_id in slugs else None,
                "entry": f"{answer.entry.corpus}/{answer.entry.track}" if answer.entry else None,
                "run": answer.run_id,
                "answer": answer.value,
                "is_public": answer.is_public,
                "given_at": answer.given_at,
            }
            for answer in answers.order_by("pk")
        ],
        "answer_files": [
            {
                "file_name": file.file_name,
                "sha256": file.sha256,
                "base64": base64.b64encode(file.data).decode(),
            }
            for file in files.iterator(chunk_size=1)
        ],
    }
