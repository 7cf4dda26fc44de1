"""Chooses a version of each package that the requirements need, a level of dependencies at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scoring.programs.packages.index import NoWheel
from scoring.programs.packages.requirements import MOST_PACKAGES, applies, is_from_index
from scoring.programs.packages.wheels import Package
from scoring.refusal import Refusal

MOST_ROUNDS = 50


class Demand(NamedTuple):
    requirement: Requirement
    by: Package | None  # None for a line of the requirements.

    def __str__(self) -> str:
        return f"{self.by or 'the file'} needs {self.requirement.name}{self.requirement.specifier}"


def resolve(
    requirements: Sequence[Requirement],
    at_hand: Sequence[Package],
    fetch: Callable[[list[str]], list[Package]],
) -> list[Package]:
    """The first package at hand that fits is taken, and otherwise the index's newest."""
    known = list(at_hand)
    chosen: dict[str, Package] = {}
    for _ in range(MOST_ROUNDS):
        demands = _demands(requirements, chosen)
        unmet = {name: asked for name, asked in demands.items() if not _fits(chosen.get(name), asked)}
        if not unmet:
            return [chosen[name] for name in sorted(demands)]

        lacking = {name: asked for name, asked in unmet.items() if not _first_fit(known, name, asked)}
        if lacking:
            known += _fetched(lacking, fetch)
        for name, asked in unmet.items():
            package = _first_fit(known, name, asked)
            if package is None:
                raise Refusal(f"The package index gave no wheel of {name} that fits.")
            chosen[name] = package
    raise Refusal("No versions of these packages were found that agree. Give the version of each.")


def _demands(requirements: Sequence[Requirement], chosen: dict[str, Package]) -> dict[str, list[Demand]]:
    """What the requirements ask of each package, and what the chosen packages that they lead to ask."""
    demands: dict[str, list[Demand]] = defaultdict(list)
    followed = set()
    waiting = [Demand(requirement, None) for requirement in requirements]
    for demand in waiting:
        name = canonicalize_name(demand.requirement.name)
        if not is_from_index(demand.requirement):
            raise Refusal(f"{demand.by} needs {name} from an address, and packages come only from the index.")
        demands[name].append(demand)
        if len(demands) > MOST_PACKAGES:
            raise Refusal(f"The requirements lead to more than {MOST_PACKAGES} packages.")
        for extra in ["", *sorted(demand.requirement.extras)]:
            if name in chosen and (name, extra) not in followed:
                followed.add((name, extra))
                waiting += [Demand(need, chosen[name]) for need in chosen[name].needs if applies(need, extra)]
    return demands


def _fits(package: Package | None, asked: list[Demand]) -> bool:
    specifiers = [demand.requirement.specifier for demand in asked]
    return package is not None and all(
        each.contains(package.version, prereleases=True) for each in specifiers
    )


def _first_fit(packages: list[Package], name: str, asked: list[Demand]) -> Package | None:
    return next((package for package in packages if package.name == name and _fits(package, asked)), None)


def _fetched(lacking: dict[str, list[Demand]], fetch: Callable[[list[str]], list[Package]]) -> list[Package]:
    wanted = []
    for name, asked in lacking.items():
        bounds = {str(bound) for demand in asked for bound in demand.requirement.specifier}
        wanted.append(name + ",".join(sorted(bounds)))
    try:
        return fetch(wanted)
    except NoWheel as error:
        asked = lacking.get(error.name, [])
        if all(demand.by is None for demand in asked):
            raise
        reasons = "; ".join(dict.fromkeys(map(str, asked)))
        raise Refusal(
            f"The package index has no wheel of {error.name} that meets all needs: {reasons}. "
            "Ask for versions that agree."
        ) from error
