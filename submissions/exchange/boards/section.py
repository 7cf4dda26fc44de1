"""A manifest's [[board]]."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from submissions.domain.rules.boards import FEWEST_CORPORA, HEAVIEST, LIGHTEST
from submissions.exchange.manifest_types import Section, Slug, Title
from submissions.models import Combine, Missing

ABOUT = ("title", "combine", "missing", "parallel")

CorpusName = Annotated[str, StringConstraints(to_lower=True, max_length=200)]
Weight = Annotated[float, Field(ge=LIGHTEST, le=HEAVIEST, strict=True, allow_inf_nan=False)]


class BoardSection(Section, use_enum_values=True):
    slug: Slug
    title: Title
    corpora: list[CorpusName]
    weights: list[Weight] | None = None
    combine: Combine = Combine.MEAN
    missing: Missing = Missing.UNRANKED
    parallel: bool = False

    @property
    def given_weights(self) -> dict[str, float]:
        """By the corpus's name. It is empty if the key is left out."""
        return dict(zip(self.corpora, self.weights or [], strict=False))

    @model_validator(mode="after")
    def lists_agree(self) -> Self:
        if len(set(self.corpora)) < max(FEWEST_CORPORA, len(self.corpora)):
            raise ValueError("Give at least two corpora, and each only once.")
        if self.weights is not None and len(self.weights) != len(self.corpora):
            raise ValueError(f"Give one weight for each of the {len(self.corpora)} corpora.")
        return self


def require_listed(boards: list[BoardSection], corpora: list[str]) -> None:
    for number, board in enumerate(boards, 1):
        for name in board.corpora:
            if name not in corpora:
                raise ValueError(
                    f"board {number}: There is no corpus {name}. Give TASK/SLUG, as in {corpora[0]}."
                )
