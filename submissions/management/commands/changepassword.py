import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from submissions.domain.accounts import api_tokens


class Command(changepassword.Command):
    help = "Reset an account's password, and revoke its tokens."

    def handle(self, *args: Any, **options: Any) -> str:
        outcome = super().handle(*args, **options)
        user = User.objects.get(username=options["username"] or getpass.getuser())
        if api_tokens.revoke_after_reset(user):
            return f"{outcome}. Their tokens are revoked."
        return f"{outcome}."
