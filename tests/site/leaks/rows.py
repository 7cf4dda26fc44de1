"""A row of the tables in `routes.py` and `changes.py`."""

from dataclasses import dataclass, field

from tests.site.leaks.roles import ADMINISTRATOR, ROLES, STAGES

B = "/b/{slug}"
API = "/api/v1/bakeoffs/{slug}"


@dataclass(frozen=True, eq=False)
class Row:
    method: str
    address: str  # The names in braces are those of `World.ids` and `World.ids_by_task`.
    who: frozenset
    data: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    each: bool = (
        False  # Whether its answer differs by task, so that other corpora than the first are tried too.
    )
    stages: tuple = tuple(STAGES)

    @property
    def is_api(self):
        return self.address.startswith("/api/")

    @property
    def roles(self):
        return ["administrator"] * bool(self.who & ADMINISTRATOR) + ROLES

    def __str__(self):
        return " ".join(map(str, [self.method, self.address, *self.data, *self.headers.values()]))


def get(address, who, **options):
    return Row("GET", address, who, **options)


def post(address, who, /, **data):
    return Row("POST", address, who, data)


def send(method, address, who, /, **data):
    return Row(method, address, who, data)
