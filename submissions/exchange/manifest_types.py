"""The kinds of value that a manifest's keys take, and what its sections share."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)

from scoring import Refusal, languages
from scoring.formats.text import codec_name

# A key that is left out keeps its value, so having no limit or no date needs a word.
UNLIMITED = "unlimited"
NEVER = "never"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    def given(self, keys: Iterable[str]) -> dict[str, Any]:
        """The values of those keys that are not left out."""
        return {key: getattr(self, key) for key in keys if key in self.model_fields_set}


def checked_by(rule: Callable[[str], str]) -> AfterValidator:
    def validate(value: str) -> str:
        try:
            return rule(value)
        except Refusal as refusal:
            raise ValueError(refusal.cause) from None

    return AfterValidator(validate)


def as_list(names: Any) -> Any:
    """One name may stand for a list of one, and an empty name for no file."""
    if isinstance(names, str):
        return [names] if names else []
    return names


def _none_if(word: str) -> BeforeValidator:
    return BeforeValidator(lambda value: None if value == word else value)


def _code_if_known(language: str) -> str:
    """An unknown one is refused with its corpus's data, unless it is in an archive of an earlier release."""
    try:
        return languages.code_of(language)
    except Refusal:
        return language


def _codec_or_none(encoding: str) -> str:
    return codec_name(encoding) if encoding else ""


Slug = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,49}$")]
Title = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Prose = Annotated[str, StringConstraints(max_length=100_000, pattern=r"^[^\x00]*$")]
Link = Annotated[str, StringConstraints(max_length=500, pattern=r"^(https?://[^\s\x00]+)?$")]
Limit = Annotated[Annotated[int, Field(ge=0, le=1_000_000)] | None, _none_if(UNLIMITED)]
OptionalDate = Annotated[AwareDatetime | None, _none_if(NEVER)]
FilePath = Annotated[str, StringConstraints(min_length=1, pattern=r"^[^\x00]*$")]
OptionalFilePath = Annotated[FilePath | None, _none_if("")]
FilePaths = Annotated[list[FilePath], BeforeValidator(as_list)]
Encoding = Annotated[str, checked_by(_codec_or_none)]
Language = Annotated[str, StringConstraints(max_length=languages.LONGEST), AfterValidator(_code_if_known)]
