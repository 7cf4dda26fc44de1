from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest


def display_name(user: User) -> str:
    return user.email


def mail_context(request: HttpRequest) -> dict[str, bool]:
    return {"sends_mail": bool(settings.SMTP)}
