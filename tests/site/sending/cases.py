"""Every form of the site, with what someone else does while it is open, and what must come of that."""

from dataclasses import dataclass, field

from tests.site.leaks.building import PASSWORD


class Step:
    """Someone opens a page and sends one of its forms. Names in braces are those of the world's ids."""

    def __init__(self, role, address, action="", value=None, /, **fields):
        self.role = role
        self.address = address
        self.action = action
        self.value = value
        self.fields = fields

    def by(self, role, **other_fields):
        return Step(role, self.address, self.action, self.value, **self.fields | other_fields)

    def __str__(self):
        return f"{self.action!r} on {self.address}, by {self.role}"


@dataclass
class Case:
    form: Step
    meanwhile: Step
    told: str | None = (
        None  # The stale form must be refused with these words. Without any, both changes stay.
    )
    before: list = field(default_factory=list)  # Steps, or functions of the walk.
    is_draft: bool = False


GONE = "no longer possible"
REMOVED = "has been removed"
CONFLICT = "Someone else changed this to"
SIGNED_OUT = "Nothing was received"
NEW_PASSWORDS = {"password1": "another password", "password2": "another password"}
OLD_PASSWORD = {"password": PASSWORD}
