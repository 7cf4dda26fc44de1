import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from submissions.domain.accounts import resets


class Command(changepassword.Command):
    help = "Reset an account's password, revoke its tokens and disconnect its sign-in providers."

    def handle(self, *args: Any, **options: Any) -> str:
        outcome = super().handle(*args, **options)
        user = User.objects.get(username=options["username"] or getpass.getuser())
        revoked = resets.revoke_access(user)
        sentences = [f"{outcome}."]
        if revoked.tokens:
            sentences.append("Their tokens are revoked.")
        if revoked.providers:
            sentences.append("Their sign-in providers are disconnected.")
        return " ".join(sentences)
