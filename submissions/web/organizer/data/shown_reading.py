"""A truth's reading, laid out for the page."""

from contextlib import suppress
from dataclasses import dataclass

from scoring.reading import Reading
from submissions.domain.datasets import downloads, readings, released_ids
from submissions.models import Edition, Role
from submissions.models.stored_file import Damaged
from submissions.web.organizer.data.roles_form import title_of

ROLE_TITLES = {"id": "Id", "answer": "Answer", "text": "Text", "release": "Released"}


@dataclass(frozen=True)
class ShownReading:
    reading: Reading

    @property
    def columns(self) -> list[tuple[str, list[str]]]:
        """Each field's title and roles."""
        return [
            (title_of(field.name), [ROLE_TITLES.get(role, role) for role in field.roles])
            for field in self.reading.fields
        ]

    @property
    def fields_by_role(self) -> dict[str, list[str]]:
        """In a wide file, the fields that matter can be scrolled out of sight."""
        by_role = {
            role: [title for title, roles in self.columns if role in roles] for role in ROLE_TITLES.values()
        }
        by_role["No role"] = [title for title, roles in self.columns if not roles]
        return {role: titles for role, titles in by_role.items() if titles and len(self.columns) > 1}


@dataclass(frozen=True)
class ShownEdition:
    edition: Edition
    truth: ShownReading | None
    input_file: downloads.OfferedFile | None
    input_lines: list[str]
    comes_from_third_party: bool


def of_edition(edition: Edition) -> ShownEdition:
    reading = readings.of_edition(edition)
    input_file = next((file for file in downloads.files_of(edition) if file.copy.role == Role.INPUT), None)
    input_lines: list[str] = []
    with suppress(Damaged):  # The page has the form that repairs it.
        input_lines = input_file.first_lines() if input_file else []
    return ShownEdition(
        edition,
        ShownReading(reading) if reading else None,
        input_file,
        input_lines,
        released_ids.teams_have_truth_ids(edition.corpus, edition.split),
    )
