"""A bakeoff's log of who did what."""

from typing import Any

from submissions.domain.rules.visibility import Viewer


def record(actor: Viewer, text: str, **about: Any) -> None:
    """Call this in the transaction of the action, so that neither happens without the other."""
    name = actor.user.email if actor.user.is_authenticated else "the server's operator"
    actor.bakeoff.log.create(at=actor.now, actor=name, text=text, **about)
