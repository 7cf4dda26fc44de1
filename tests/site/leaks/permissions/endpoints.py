"""A request, and who may make it. `routes.py` and `changes.py` are lists of these."""

from dataclasses import dataclass, field

from tests.site.leaks.permissions.roles import ADMINISTRATOR, ROLES, STAGES

BAKEOFF = "/b/{slug}"
API = "/api/v1/bakeoffs/{slug}"


@dataclass(frozen=True, eq=False)
class Endpoint:
    method: str
    address: str  # The names in braces are those of `World.ids` and `World.ids_by_task`.
    who: frozenset  # The (role, stage) pairs that may make the request.
    data: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    for_each_task: bool = False  # Whether the answer differs by task, so that every task's corpus is tried.
    stages: tuple = tuple(STAGES)

    @property
    def is_api(self):
        return self.address.startswith("/api/")

    @property
    def roles(self):
        return ["administrator", *ROLES] if self.who & ADMINISTRATOR else ROLES

    def allows(self, role, stage):
        return (role, stage) in self.who

    def __str__(self):
        return " ".join([self.method, self.address, *self.data, *self.headers.values()])


def get(address, who, **options):
    return Endpoint("GET", address, who, **options)


def post(address, who, /, **data):
    return Endpoint("POST", address, who, data)


def send(method, address, who, /, **data):
    return Endpoint(method, address, who, data)


def at_stage(endpoints, stage):
    return [endpoint for endpoint in endpoints if stage in endpoint.stages]
