from django.conf import settings
from django.db import models

from scoring import File
from submissions.models.stored_file import NAME_LENGTH


class AnswerFile(models.Model):
    """A file that one or more answers of a team give.

    Its bytes are in the database, since the storage never deletes a file, and this one may be personal.
    """

    team = models.ForeignKey("Team", models.CASCADE, related_name="answer_files")
    sent_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    file_name = models.CharField(max_length=NAME_LENGTH)
    sha256 = models.CharField(max_length=64)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.file_name

    def read(self) -> File:
        return File(self.file_name, bytes(self.data))


class Answer(models.Model):
    """It is about an entry or a run if it names one, and otherwise about the team."""

    question = models.ForeignKey("Question", models.CASCADE, related_name="answers")
    team = models.ForeignKey("Team", models.CASCADE, related_name="answers")
    entry = models.ForeignKey("Entry", models.CASCADE, null=True, related_name="answers")
    run = models.ForeignKey("Run", models.CASCADE, null=True, related_name="answers")
    # An upload keeps the answers for those of its files that wait to become runs.
    upload = models.ForeignKey("Upload", models.CASCADE, null=True, related_name="answers")
    value = models.TextField()  # For a file, its name.
    file = models.ForeignKey(AnswerFile, models.CASCADE, null=True, related_name="answers")
    may_be_shown = models.BooleanField()  # The team gave it knowing that it would be public.
    given_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    given_at = models.DateTimeField()

    class Meta:
        ordering = ["question__position", "question_id", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["question", "team"],
                condition=models.Q(entry=None, run=None, upload=None),
                name="one_answer_of_a_team",
            ),
            models.UniqueConstraint(fields=["question", "entry"], name="one_answer_of_an_entry"),
            models.UniqueConstraint(fields=["question", "run"], name="one_answer_of_a_run"),
        ]

    def __str__(self) -> str:
        return self.value

    @property
    def is_public(self) -> bool:
        return self.may_be_shown and self.question.is_public

    @property
    def is_held_back(self) -> bool:
        """The question has become public since it was answered."""
        return self.question.is_public and not self.may_be_shown
